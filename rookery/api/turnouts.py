"""The API endpoint for a Castle's attendance on each club day."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from castles.access import get_castle_as_organizer
from castles.models import Discipline
from nights.turnouts import count_turnouts
from rookery.api.base import Endpoint
from rookery.api.serializers import OutputSerializer


class DisciplineTurnoutSerializer(OutputSerializer):
    discipline = serializers.ChoiceField(Discipline.choices)
    people = serializers.IntegerField()
    newcomers = serializers.IntegerField(help_text="New to this discipline at the Castle.")
    games = serializers.IntegerField()


class TurnoutSerializer(OutputSerializer):
    day = serializers.DateField()
    people = serializers.IntegerField(help_text="In all disciplines, each person once.")
    newcomers = serializers.IntegerField()
    games = serializers.IntegerField()
    by_discipline = DisciplineTurnoutSerializer(many=True)


class Turnouts(Endpoint):
    @extend_schema(responses=TurnoutSerializer(many=True), summary="Attendance on the last 52 club days")
    def get(self, request: Request, slug: str) -> Response:
        return self.reply_with_page(
            TurnoutSerializer, count_turnouts(get_castle_as_organizer(self.actor, slug))
        )
