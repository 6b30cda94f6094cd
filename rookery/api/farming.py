"""The API endpoint for hints that a player may be farming rating points."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from castles.access import get_castle_as_organizer
from castles.models import Discipline
from nights import farming
from rookery.api.base import Endpoint
from rookery.api.serializers import OutputSerializer, PersonSerializer


class HintSerializer(OutputSerializer):
    player = PersonSerializer()
    discipline = serializers.ChoiceField(Discipline.choices)
    kind = serializers.ChoiceField(farming.HintKind.choices)
    opponents = PersonSerializer(many=True)
    wins = serializers.IntegerField(help_text="Against those opponents, in the last 90 days.")
    all_wins = serializers.IntegerField()


class Hints(Endpoint):
    @extend_schema(responses=HintSerializer(many=True), summary="Who may be farming points")
    def get(self, request: Request, slug: str) -> Response:
        return self.reply_with_page(
            HintSerializer, farming.find_farming_hints(self.actor, get_castle_as_organizer(self.actor, slug))
        )
