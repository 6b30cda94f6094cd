"""API endpoints for starting levels, online look-ups, and requests for a new level or rank."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from castles.access import require_may_decide_for
from castles.models import Discipline
from ratings import level_names, level_requests, starting_levels
from ratings.models import LevelRequest, Lookup, Source
from ratings.online.lookups import start_lookup
from ratings.online.sites import SITES
from rookery.api.base import Endpoint
from rookery.api.players import PlayerEndpoint, extend_schema_with_discipline
from rookery.api.serializers import InputSerializer, OutputSerializer, PersonSerializer


class AccountSerializer(InputSerializer):
    site = serializers.ChoiceField(SITES)
    username = serializers.CharField(max_length=50)


class LookupSerializer(AccountSerializer):
    is_verified = serializers.BooleanField()
    status = serializers.ChoiceField(Lookup.Status.choices)
    problem = serializers.CharField(
        help_text="Such as `unreachable` or `closed`. It may be set while still waiting."
    )


class LevelSerializer(OutputSerializer):
    level = serializers.CharField(
        help_text="A named level, a rank or, for a bare number, where it came from."
    )
    requested = serializers.CharField(
        allow_null=True, help_text="Roughly, a change that waits for an organizer."
    )
    lookup = LookupSerializer(allow_null=True)


class LevelChoiceSerializer(InputSerializer):
    level = serializers.CharField(
        max_length=40,
        help_text="A rank, a number or `unknown`. In chess: `new`, `casual`, `regular`, `club`, `strong`.",
    )


class RankSerializer(InputSerializer):
    rank = serializers.CharField(max_length=40)


class LevelChangeSerializer(OutputSerializer):
    id = serializers.IntegerField()
    player = PersonSerializer()
    discipline = serializers.ChoiceField(Discipline.choices)
    origin = serializers.ChoiceField(Source.choices, source="source")
    is_reset = serializers.BooleanField()
    level = serializers.SerializerMethodField()

    def get_level(self, asked: LevelRequest) -> str:
        return level_names.name_nearest_level(asked)


class LevelEndpoint(PlayerEndpoint):
    def reply_with_level(self, player_id: int) -> Response:
        """Return the player's level, open request and look-up, if the actor may decide for them."""
        player, discipline = self.get_player_and_discipline(player_id)
        require_may_decide_for(self.actor, player)
        asked = player.level_requests.filter(discipline=discipline).first()
        level = {
            "level": level_names.get_level_name(player, discipline),
            "requested": level_names.name_nearest_level(asked) if asked else None,
            "lookup": player.lookups.filter(discipline=discipline).first(),
        }
        return self.reply(LevelSerializer, level)


class StartingLevel(LevelEndpoint):
    @extend_schema_with_discipline(responses=LevelSerializer, summary="A starting level that I may choose")
    def get(self, request: Request, player_id: int) -> Response:
        return self.reply_with_level(player_id)

    @extend_schema_with_discipline(
        request=LevelChoiceSerializer, responses=LevelSerializer, summary="Choose it, or ask to"
    )
    def put(self, request: Request, player_id: int) -> Response:
        player, discipline = self.get_player_and_discipline(player_id)
        starting_levels.choose_level(
            actor=self.actor, player=player, discipline=discipline, **self.read_input(LevelChoiceSerializer)
        )
        return self.reply_with_level(player_id)


class NewRank(LevelEndpoint):
    @extend_schema_with_discipline(
        request=RankSerializer, responses=LevelSerializer, summary="Ask for a rank reset"
    )
    def post(self, request: Request, player_id: int) -> Response:
        player, discipline = self.get_player_and_discipline(player_id)
        level_requests.declare_rank(
            actor=self.actor, player=player, discipline=discipline, **self.read_input(RankSerializer)
        )
        return self.reply_with_level(player_id)


class StartLookup(PlayerEndpoint):
    @extend_schema_with_discipline(
        request=AccountSerializer, responses={202: LookupSerializer}, summary="Look up a level online"
    )
    def post(self, request: Request, player_id: int) -> Response:
        """Read the player's level to see how it went."""
        player, discipline = self.get_player_and_discipline(player_id)
        lookup = start_lookup(
            actor=self.actor, player=player, discipline=discipline, **self.read_input(AccountSerializer)
        )
        return self.reply(LookupSerializer, lookup, 202)


class LevelRequests(Endpoint):
    @extend_schema(
        responses=LevelChangeSerializer(many=True), summary="New levels and resets for me to answer"
    )
    def get(self, request: Request) -> Response:
        return self.reply_with_page(LevelChangeSerializer, level_requests.get_level_requests(self.actor))


class AnswerLevelRequest(Endpoint):
    @extend_schema(request=None, responses={204: None}, summary="Answer a request for a new level")
    def post(self, request: Request, request_id: int, approve: bool) -> Response:
        level_requests.answer_level_request(actor=self.actor, request_id=request_id, approve=approve)
        return Response(status=204)
