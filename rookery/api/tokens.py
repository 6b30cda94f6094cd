"""API endpoints for listing, issuing and revoking API tokens."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import tokens
from accounts.access import get_user
from rookery.api.base import Endpoint
from rookery.api.serializers import (
    NameSerializer,
    OutputSerializer,
)


class TokenSerializer(OutputSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    created_at = serializers.DateTimeField()


class NewTokenSerializer(TokenSerializer):
    token = serializers.CharField(help_text="Shown once. Send it as `Authorization: Bearer …`.")


class Tokens(Endpoint):
    keeps_answers = False

    @extend_schema(responses=TokenSerializer(many=True), summary="My tokens")
    def get(self, request: Request) -> Response:
        return self.reply_with_page(TokenSerializer, get_user(request).tokens.all())

    @extend_schema(request=NameSerializer, responses={201: NewTokenSerializer}, summary="Make a token")
    def post(self, request: Request) -> Response:
        token, secret = tokens.issue_token(user=get_user(request), **self.read_input(NameSerializer))
        return self.reply(NewTokenSerializer, {**vars(token), "token": secret}, 201)


class Token(Endpoint):
    @extend_schema(responses={204: None}, summary="Revoke a token")
    def delete(self, request: Request, token_id: int) -> Response:
        tokens.revoke_token(user=get_user(request), token_id=token_id)
        return Response(status=204)
