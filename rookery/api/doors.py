"""Guests, and the links that hand a player over."""

from django.contrib.auth import update_session_auth_hash
from django.db import transaction
from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.guests import add_password, new_guest
from accounts.web import shareable_url, user_of
from castles import links
from castles.access import invitation_with, player_for
from castles.models import AccessLink
from rookery import handover
from rookery.api.authentication import BearerTokenAuthentication
from rookery.api.base import Endpoint
from rookery.api.me import NewTokenSerializer
from rookery.api.shapes import DisciplineSerializer, Input, PersonSerializer, Shape, name_field
from rookery.api.signing_in import OpenEndpoint, password_field


class GuestSerializer(Input, DisciplineSerializer):
    name = name_field()
    level = serializers.CharField(default="", help_text="In that discipline. Go and shogi want a rank.")


class WayInSerializer(Input):
    username = serializers.CharField(max_length=150)
    password = password_field()


class LinkKindSerializer(Input):
    kind = serializers.ChoiceField(AccessLink.Kind.choices)


class AccessLinkSerializer(Shape):
    kind = serializers.ChoiceField(AccessLink.Kind.choices)
    player = PersonSerializer()
    issued_by = PersonSerializer()
    expires_at = serializers.DateTimeField()
    used_at = serializers.DateTimeField(allow_null=True)


class IssuedLinkSerializer(Shape):
    url = serializers.URLField(help_text="Its last part is the secret.")
    expires_at = serializers.DateTimeField()


class RedeemSerializer(Input):
    name = name_field(required=False, help_text="Of a guardian who has no account yet.")


class Guest(OpenEndpoint):
    @extend_schema(
        request=GuestSerializer, responses={201: NewTokenSerializer}, summary="Come in with just a name"
    )
    def post(self, request: Request, code: str) -> Response:
        self.limit("signup")
        invitation, data = invitation_with(code), self.sent(GuestSerializer)
        with transaction.atomic():
            user = new_guest(data["name"])
            discipline = data.get("discipline")
            chosen = {discipline or invitation.castle.main_discipline: data["level"]}
            handover.come_in(
                actor=user.player, invitation=invitation, discipline=discipline, chosen_levels=chosen
            )
            return self.token_for(user)


class Password(Endpoint):
    keeps_answers = False

    @extend_schema(
        request=WayInSerializer, responses={204: None}, summary="Give a guest's account a way to sign in"
    )
    def post(self, request: Request) -> Response:
        add_password(user=user_of(request), **self.sent(WayInSerializer))
        _stay_signed_in(request)
        return Response(status=204)


class Links(Endpoint):
    keeps_answers = False

    @extend_schema(
        request=LinkKindSerializer,
        responses={201: IssuedLinkSerializer},
        summary="Issue a claim, guardian or recovery link",
    )
    def post(self, request: Request, player_id: int) -> Response:
        player = player_for(self.actor, player_id)
        link, path = links.issue_link(actor=self.actor, player=player, **self.sent(LinkKindSerializer))
        return self.reply(
            IssuedLinkSerializer, {"url": shareable_url(request, path), "expires_at": link.expires_at}, 201
        )


class Link(OpenEndpoint):
    authentication_classes = Endpoint.authentication_classes

    @extend_schema(responses=AccessLinkSerializer, summary="What a link would do")
    def get(self, request: Request, secret: str) -> Response:
        return self.reply(AccessLinkSerializer, links.link_with(secret))

    @extend_schema(request=RedeemSerializer, responses={201: NewTokenSerializer}, summary="Use a link")
    def post(self, request: Request, secret: str) -> Response:
        user = user_of(request) if self.viewer else None
        return self.token_for(handover.redeem(secret=secret, user=user, **self.sent(RedeemSerializer)))


class Recovery(Endpoint):
    @extend_schema(
        responses=AccessLinkSerializer, summary="A recovery link for me that this device can cancel"
    )
    def get(self, request: Request) -> Response:
        if link := links.recovery_to_cancel(self.actor, handover.signed_in_at(request)):
            return self.reply(AccessLinkSerializer, link)
        raise Http404

    @extend_schema(responses={204: None}, summary="Cancel it, and sign out whoever used it")
    def delete(self, request: Request) -> Response:
        links.cancel_recovery(user=user_of(request), signed_in_at=handover.signed_in_at(request))
        _stay_signed_in(request)
        return Response(status=204)


class TakeBackWard(Endpoint):
    @extend_schema(
        request=None, responses=PersonSerializer, summary="Undo an organizer's change of my ward's guardian"
    )
    def post(self, request: Request, player_id: int) -> Response:
        return self.reply(PersonSerializer, links.take_back_ward(actor=self.actor, ward_id=player_id))


def _stay_signed_in(request: Request) -> None:
    if not isinstance(request.successful_authenticator, BearerTokenAuthentication):
        update_session_auth_hash(request._request, user_of(request))
