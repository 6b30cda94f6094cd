"""API endpoints for the host: the list of logins, and password-reset links."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.host import search_logins
from castles.host import issue_reset_link
from core.http import build_shareable_url
from rookery.api.base import Endpoint
from rookery.api.serializers import (
    LinkSerializer,
    OutputSerializer,
    PersonSerializer,
    SearchSerializer,
)


class LoginSerializer(OutputSerializer):
    username = serializers.CharField(source="user.username")
    player = PersonSerializer(source="*")


class Logins(Endpoint):
    @extend_schema(parameters=[SearchSerializer], responses=LoginSerializer(many=True), summary="Every login")
    def get(self, request: Request) -> Response:
        return self.reply_with_page(
            LoginSerializer,
            search_logins(self.actor, **self.read_input(SearchSerializer, request.query_params)),
        )


class ResetLink(Endpoint):
    keeps_answers = False

    @extend_schema(request=None, responses={201: LinkSerializer}, summary="Issue a password-reset link")
    def post(self, request: Request, player_id: int) -> Response:
        path = issue_reset_link(actor=self.actor, player_id=player_id)[1]
        return self.reply(LinkSerializer, {"url": build_shareable_url(request, path)}, 201)
