"""The signed-in person: their profile, their tokens and, for the host, reset links."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import tokens
from accounts.access import get_user
from accounts.host import search_logins
from accounts.models import Privacy
from accounts.profiles import update_profile
from castles.host import issue_reset_link
from castles.models import Notice
from castles.notices import get_notices, mark_notices_seen
from core.http import build_shareable_url
from rookery.api.base import Endpoint
from rookery.api.serializers import (
    InputSerializer,
    OutputSerializer,
    PersonSerializer,
    SearchSerializer,
    make_id_field,
    make_name_field,
)


class MeSerializer(PersonSerializer):
    username = serializers.CharField(source="user.username")
    privacy = serializers.ChoiceField(Privacy.choices)
    wants_mail = serializers.BooleanField()
    handicaps_from_rating = serializers.BooleanField()
    is_host = serializers.BooleanField(source="user.is_superuser")


class ProfileSerializer(InputSerializer):
    name = make_name_field(required=False)
    privacy = serializers.ChoiceField(Privacy.choices, required=False)
    wants_mail = serializers.BooleanField(required=False)
    handicaps_from_rating = serializers.BooleanField(required=False)


class WardSerializer(PersonSerializer):
    privacy = serializers.ChoiceField(Privacy.choices)


class NoticeSerializer(OutputSerializer):
    id = serializers.IntegerField()
    kind = serializers.ChoiceField(Notice.Kind.choices)
    outcome = serializers.CharField(help_text="What was decided, such as `admitted` or `void`. Often empty.")
    text = serializers.CharField(help_text="As the pages word it.")
    game = serializers.IntegerField(source="game_id", allow_null=True, help_text="Null only with `all`.")
    castle = serializers.SlugField(source="castle.slug", allow_null=True)
    player = PersonSerializer(allow_null=True, help_text="Whom it is about, if that is one player.")
    discipline = serializers.CharField()
    at = serializers.DateTimeField()
    is_seen = serializers.BooleanField()


class NoticeFilterSerializer(OutputSerializer):
    all = serializers.BooleanField(default=False, help_text="Also those that are about no game.")


class SeenSerializer(InputSerializer):
    up_to = make_id_field(help_text="The highest id that was shown.")


class NameSerializer(InputSerializer):
    name = make_name_field()


class TokenSerializer(OutputSerializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    created_at = serializers.DateTimeField()


class NewTokenSerializer(TokenSerializer):
    token = serializers.CharField(help_text="Shown once. Send it as `Authorization: Bearer …`.")


class LoginSerializer(OutputSerializer):
    username = serializers.CharField(source="user.username")
    player = PersonSerializer(source="*")


class LinkSerializer(OutputSerializer):
    url = serializers.URLField()


class Me(Endpoint):
    @extend_schema(responses=MeSerializer, summary="Who am I?")
    def get(self, request: Request) -> Response:
        return self.reply(MeSerializer, self.actor)

    @extend_schema(request=ProfileSerializer, responses=MeSerializer, summary="Change my name or privacy")
    def patch(self, request: Request) -> Response:
        update_profile(actor=self.actor, player=self.actor, **self.sent(ProfileSerializer))
        return self.get(request)


class Wards(Endpoint):
    @extend_schema(responses=WardSerializer(many=True), summary="The players that I look after")
    def get(self, request: Request) -> Response:
        return self.paged(WardSerializer, self.actor.wards.order_by("pk"))


class Ward(Endpoint):
    @extend_schema(
        request=ProfileSerializer, responses=WardSerializer, summary="Change their name or privacy"
    )
    def patch(self, request: Request, ward_id: int) -> Response:
        ward = get_object_or_404(self.actor.wards, pk=ward_id)
        update_profile(actor=self.actor, player=ward, **self.sent(ProfileSerializer))
        return self.reply(WardSerializer, ward)


class Notices(Endpoint):
    @extend_schema(
        parameters=[NoticeFilterSerializer],
        responses=NoticeSerializer(many=True),
        summary="What I have been told, newest first",
    )
    def get(self, request: Request) -> Response:
        notices = get_notices(self.actor)
        # Programs written for the first release expect every notice to have a game.
        if not self.sent(NoticeFilterSerializer, request.query_params)["all"]:
            notices = notices.filter(game__isnull=False)
        return self.paged(NoticeSerializer, notices)

    @extend_schema(request=SeenSerializer, responses={204: None}, summary="Mark notices as seen")
    def post(self, request: Request) -> Response:
        mark_notices_seen(self.actor, **self.sent(SeenSerializer))
        return Response(status=204)


class Tokens(Endpoint):
    keeps_answers = False

    @extend_schema(responses=TokenSerializer(many=True), summary="My tokens")
    def get(self, request: Request) -> Response:
        return self.paged(TokenSerializer, get_user(request).tokens.all())

    @extend_schema(request=NameSerializer, responses={201: NewTokenSerializer}, summary="Make a token")
    def post(self, request: Request) -> Response:
        token, secret = tokens.issue_token(user=get_user(request), **self.sent(NameSerializer))
        return self.reply(NewTokenSerializer, {**vars(token), "token": secret}, 201)


class Token(Endpoint):
    @extend_schema(responses={204: None}, summary="Revoke a token")
    def delete(self, request: Request, token_id: int) -> Response:
        tokens.revoke_token(user=get_user(request), token_id=token_id)
        return Response(status=204)


class Logins(Endpoint):
    @extend_schema(parameters=[SearchSerializer], responses=LoginSerializer(many=True), summary="Every login")
    def get(self, request: Request) -> Response:
        return self.paged(
            LoginSerializer, search_logins(self.actor, **self.sent(SearchSerializer, request.query_params))
        )


class ResetLink(Endpoint):
    keeps_answers = False

    @extend_schema(request=None, responses={201: LinkSerializer}, summary="Issue a password-reset link")
    def post(self, request: Request, player_id: int) -> Response:
        path = issue_reset_link(actor=self.actor, player_id=player_id)[1]
        return self.reply(LinkSerializer, {"url": build_shareable_url(request, path)}, 201)
