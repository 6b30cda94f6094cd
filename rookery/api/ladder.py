"""API endpoints for a Castle's class ladder."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from castles.access import get_castle_as_member, get_membership
from ratings import ladder
from rookery.api.base import Endpoint
from rookery.api.serializers import (
    InputSerializer,
    OutputSerializer,
    PersonSerializer,
)


class RungSerializer(OutputSerializer):
    player = PersonSerializer()
    number = serializers.IntegerField(help_text="The class. Lower is stronger.")


class JoinLadderSerializer(InputSerializer):
    rank = serializers.CharField(
        default="",
        max_length=40,
        help_text="The declared rank, if left out. It counts only on first joining.",
    )


class Ladder(Endpoint):
    @extend_schema(responses=RungSerializer(many=True), summary="The class ladder")
    def get(self, request: Request, slug: str) -> Response:
        classes = ladder.compute_classes(get_castle_as_member(self.actor, slug))
        return self.reply_with_page(
            RungSerializer, [{"player": player, "number": number} for player, number in classes.items()]
        )


class OneRung(Endpoint):
    @extend_schema(request=JoinLadderSerializer, responses={204: None}, summary="Join the ladder")
    def put(self, request: Request, slug: str, player_id: int) -> Response:
        member = get_membership(self.actor, slug, player_id)
        ladder.join_ladder(
            actor=self.actor,
            castle=member.castle,
            player=member.player,
            **self.read_input(JoinLadderSerializer),
        )
        return Response(status=204)

    @extend_schema(responses={204: None}, summary="Leave the ladder")
    def delete(self, request: Request, slug: str, player_id: int) -> Response:
        member = get_membership(self.actor, slug, player_id)
        ladder.leave_ladder(actor=self.actor, castle=member.castle, player=member.player)
        return Response(status=204)
