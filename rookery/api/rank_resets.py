"""API endpoints for listing and cancelling rank resets. A reset is asked for in levels.py."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from castles.access import get_castle_as_organizer
from castles.models import Discipline
from ratings import rank_resets
from rookery.api.base import Endpoint
from rookery.api.serializers import (
    OutputSerializer,
    PersonSerializer,
)


class ResetSerializer(OutputSerializer):
    id = serializers.IntegerField()
    player = PersonSerializer()
    discipline = serializers.ChoiceField(Discipline.choices)
    rank = serializers.CharField()
    at = serializers.DateTimeField()


class Resets(Endpoint):
    @extend_schema(responses=ResetSerializer(many=True), summary="The rank resets of a Castle's members")
    def get(self, request: Request, slug: str) -> Response:
        return self.reply_with_page(
            ResetSerializer, rank_resets.get_resets(get_castle_as_organizer(self.actor, slug))
        )


class OneReset(Endpoint):
    @extend_schema(responses={204: None}, summary="Cancel a reset")
    def delete(self, request: Request, slug: str, reset_id: int) -> Response:
        rank_resets.cancel_reset(
            actor=self.actor, castle=get_castle_as_organizer(self.actor, slug), reset_id=reset_id
        )
        return Response(status=204)
