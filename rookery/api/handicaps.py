"""API endpoints that suggest a handicap, for two ranks or for two members."""

from django.core.exceptions import PermissionDenied
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from castles.access import get_castle_as_member, is_organizer
from castles.disciplines import require_played_at
from castles.models import Discipline
from games.permissions import require_members
from ratings import handicaps
from ratings.engine.disciplines import RANKED
from ratings.errors import as_validation_error
from rookery.api.base import Endpoint
from rookery.api.serializers import (
    DisciplineSerializer,
    KnownPlayerField,
    OddsSerializer,
    OutputSerializer,
    PersonSerializer,
)

RANKED_CHOICES = [choice for choice in Discipline.choices if choice[0] in RANKED]


_BEYOND_HANDICAPS_HELP = "Whether these are the largest odds, and the gap is wider still."


class TwoRanksSerializer(OutputSerializer):
    discipline = serializers.ChoiceField(RANKED_CHOICES)
    one = serializers.CharField(max_length=40, help_text="A rank.")
    other = serializers.CharField(max_length=40)
    board_size = serializers.IntegerField(required=False)
    reduction = serializers.IntegerField(default=0, min_value=0, max_value=2)


class CalculationSerializer(OutputSerializer):
    weaker = serializers.CharField()
    stronger = serializers.CharField()
    odds = OddsSerializer()
    weaker_moves_first = serializers.BooleanField()
    chance_even = serializers.FloatField(help_text="The weaker player's, in an even game.")
    chance_with_handicap = serializers.FloatField()
    is_beyond_handicaps = serializers.BooleanField(help_text=_BEYOND_HANDICAPS_HELP)


class PairSerializer(DisciplineSerializer):
    one = KnownPlayerField()
    other = KnownPlayerField()
    board_size = serializers.IntegerField(required=False)


class SuggestionSerializer(OddsSerializer):
    first = PersonSerializer()
    second = PersonSerializer()
    is_beyond_handicaps = serializers.BooleanField(help_text=_BEYOND_HANDICAPS_HELP)


class Calculator(Endpoint):
    permission_classes = (AllowAny,)

    @extend_schema(
        parameters=[TwoRanksSerializer], responses=CalculationSerializer, summary="The handicap for two ranks"
    )
    def get(self, request: Request) -> Response:
        return self.reply(
            CalculationSerializer,
            handicaps.calculate_handicap(**self.read_input(TwoRanksSerializer, request.query_params)),
        )


class Suggestion(Endpoint):
    @extend_schema(
        parameters=[PairSerializer], responses=SuggestionSerializer, summary="The handicap for two members"
    )
    def get(self, request: Request, slug: str) -> Response:
        """For either of them, or an organizer."""
        castle = get_castle_as_member(self.actor, slug)
        asked = self.read_input(PairSerializer, request.query_params)
        pair, discipline = [asked["one"], asked["other"]], require_played_at(castle, asked.get("discipline"))
        if not any(map(self.actor.acts_for, pair)) and not is_organizer(self.actor, castle):
            raise PermissionDenied
        require_members(castle, pair)
        with as_validation_error("bad_terms"):
            suggester = handicaps.HandicapSuggester(castle, discipline, pair, asked.get("board_size"))
        first, second, odds = suggester.suggest(*pair)
        found = {
            "first": first,
            "second": second,
            "is_beyond_handicaps": suggester.is_beyond_handicaps(*pair),
        }
        return self.reply(SuggestionSerializer, found | odds._asdict())
