from functools import partial

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from castles.access import player_for
from castles.models import Discipline
from games import history
from ratings import levels, visibility
from ratings.models import Cause, Level, LevelRequest, Lookup, Source
from ratings.online.lookups import start_lookup
from ratings.online.sites import SITES
from rookery.api.base import Endpoint
from rookery.api.shapes import EffectSerializer, Input, PersonSerializer, RatingSerializer, Shape


class PlayerSerializer(PersonSerializer):
    rating = RatingSerializer(allow_null=True, help_text="Null if it is hidden from you.")


class LineSerializer(Shape):
    game = serializers.IntegerField(
        source="game.pk", allow_null=True, help_text="Null if it is not in your Castles."
    )
    opponent = PersonSerializer(allow_null=True, help_text="Null for a private player from another Castle.")
    day = serializers.DateField()
    score = serializers.FloatField(allow_null=True, help_text="1, 0.5 or 0, once confirmed.")
    counting = serializers.ChoiceField(history.Counting.choices)
    effect = EffectSerializer(allow_null=True, help_text="Null unless it counted and you may see it.")


class PointSerializer(Shape):
    at = serializers.DateTimeField()
    games = serializers.IntegerField()
    rating = serializers.IntegerField()
    deviation = serializers.IntegerField()


class HeadToHeadSerializer(Shape):
    opponent = PersonSerializer()
    won = serializers.IntegerField()
    drawn = serializers.IntegerField()
    lost = serializers.IntegerField()


class AdjustmentSerializer(Shape):
    at = serializers.DateTimeField()
    cause = serializers.ChoiceField(Cause.choices)
    change = serializers.IntegerField()
    game = serializers.IntegerField(source="game_id", allow_null=True)


class AccountSerializer(Input):
    site = serializers.ChoiceField(SITES)
    username = serializers.CharField(max_length=50)


class LookupSerializer(AccountSerializer):
    is_verified = serializers.BooleanField()
    status = serializers.ChoiceField(Lookup.Status.choices)
    problem = serializers.CharField(
        help_text="Such as `unreachable` or `closed`. It may be set while still waiting."
    )


class LevelSerializer(Shape):
    level = serializers.CharField(help_text="One of the choices or, for a number, where it came from.")
    requested = serializers.CharField(
        allow_null=True, help_text="Roughly, a change that waits for an organizer."
    )
    lookup = LookupSerializer(allow_null=True)


class LevelChoiceSerializer(Input):
    level = serializers.CharField(help_text=f"One of {', '.join(Level.values)}; or an online rating.")


class LevelChangeSerializer(Shape):
    id = serializers.IntegerField()
    player = PersonSerializer()
    discipline = serializers.ChoiceField(Discipline.choices)
    origin = serializers.ChoiceField(Source.choices, source="source")
    level = serializers.SerializerMethodField()

    def get_level(self, asked: LevelRequest) -> str:
        return levels.nearest_level(asked.rating)


class OnePlayer(Endpoint):
    permission_classes = (AllowAny,)

    @extend_schema(responses=PlayerSerializer, summary="A player, and their rating if I may see it")
    def get(self, request: Request, player_id: int) -> Response:
        player = player_for(self.viewer, player_id)
        shown = visibility.shown_ratings(self.viewer, Discipline.CHESS, [player]).get(player.pk)
        return self.reply(PlayerSerializer, {"id": player.pk, "name": player.name, "rating": shown})


class History(Endpoint):
    permission_classes = (AllowAny,)

    @extend_schema(responses=LineSerializer(many=True), summary="Each game's change, or why it did not count")
    def get(self, request: Request, player_id: int) -> Response:
        player = player_for(self.viewer, player_id)
        games = history.games_in_history(self.viewer, player, Discipline.CHESS)
        return self.paged(LineSerializer, games, partial(history.lines, self.viewer, player))


class Chart(Endpoint):
    permission_classes = (AllowAny,)

    @extend_schema(responses=PointSerializer(many=True), summary="The rating after each game, from the fifth")
    def get(self, request: Request, player_id: int) -> Response:
        player = player_for(self.viewer, player_id)
        return self.paged(PointSerializer, visibility.chart_points(self.viewer, Discipline.CHESS, player))


class HeadToHead(Endpoint):
    @extend_schema(
        responses=HeadToHeadSerializer(many=True), summary="A player's record against each opponent"
    )
    def get(self, request: Request, player_id: int) -> Response:
        player = player_for(self.actor, player_id)
        return self.paged(HeadToHeadSerializer, history.head_to_head(self.actor, player, Discipline.CHESS))


class Adjustments(Endpoint):
    @extend_schema(responses=AdjustmentSerializer(many=True), summary="What corrections did to my rating")
    def get(self, request: Request, player_id: int) -> Response:
        player = player_for(self.actor, player_id)
        return self.paged(
            AdjustmentSerializer, visibility.adjustments_shown(self.actor, Discipline.CHESS, player)
        )


class StartingLevel(Endpoint):
    @extend_schema(responses=LevelSerializer, summary="A starting level that I may choose")
    def get(self, request: Request, player_id: int) -> Response:
        player = player_for(self.actor, player_id)
        levels.require_may_choose_level(self.actor, player)
        asked = player.level_requests.filter(discipline=Discipline.CHESS).first()
        level = {
            "level": levels.level_of(player, Discipline.CHESS),
            "requested": levels.nearest_level(asked.rating) if asked else None,
            "lookup": player.lookups.filter(discipline=Discipline.CHESS).first(),
        }
        return self.reply(LevelSerializer, level)

    @extend_schema(
        request=LevelChoiceSerializer, responses=LevelSerializer, summary="Choose it, or ask to change it"
    )
    def put(self, request: Request, player_id: int) -> Response:
        player = player_for(self.actor, player_id)
        levels.choose_level(
            actor=self.actor, player=player, discipline=Discipline.CHESS, **self.sent(LevelChoiceSerializer)
        )
        return self.get(request, player_id)


class StartLookup(Endpoint):
    @extend_schema(
        request=AccountSerializer,
        responses={202: LookupSerializer},
        summary="Take a level from an online account",
    )
    def post(self, request: Request, player_id: int) -> Response:
        """Read the player's level to see how it went."""
        player = player_for(self.actor, player_id)
        lookup = start_lookup(
            actor=self.actor, player=player, discipline=Discipline.CHESS, **self.sent(AccountSerializer)
        )
        return self.reply(LookupSerializer, lookup, 202)


class LevelRequests(Endpoint):
    @extend_schema(responses=LevelChangeSerializer(many=True), summary="Changes of level for me to answer")
    def get(self, request: Request) -> Response:
        return self.paged(LevelChangeSerializer, levels.level_requests_for(self.actor))


class AnswerLevelRequest(Endpoint):
    @extend_schema(request=None, responses={204: None}, summary="Answer a request for a new level")
    def post(self, request: Request, request_id: int, approve: bool) -> Response:
        levels.answer_level_request(actor=self.actor, request_id=request_id, approve=approve)
        return Response(status=204)
