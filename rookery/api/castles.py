from typing import Any

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import Player
from castles import access, disciplines, invitations, membership
from castles.castle_settings import change_castle
from castles.closing import set_closed
from castles.founding import found_castle
from castles.models import AuditEntry, Castle, Discipline, Invitation, Membership
from core.http import build_shareable_url
from people.castle_deletion import delete_castle
from people.joining import join_and_check_in
from ratings.visibility import ShownRating, sort_by_shown_rating
from rookery.api.base import Endpoint
from rookery.api.me import NameSerializer
from rookery.api.serializers import (
    DisciplineSerializer,
    InputSerializer,
    KnownPlayerField,
    OutputSerializer,
    PersonSerializer,
    RatingSerializer,
    SearchSerializer,
    make_name_field,
)


class CastleSerializer(OutputSerializer):
    slug = serializers.SlugField()
    name = serializers.CharField()
    time_zone = serializers.CharField()
    disciplines = serializers.ListField(child=serializers.ChoiceField(Discipline.choices))
    handicap_reduction = serializers.IntegerField()
    rates_small_boards = serializers.BooleanField()
    has_ladder = serializers.BooleanField()
    is_closed = serializers.BooleanField()


class NewCastleSerializer(InputSerializer):
    name = make_name_field()
    time_zone = serializers.CharField(required=False, help_text="Such as Europe/London. UTC if left out.")
    disciplines = serializers.ListField(
        child=serializers.ChoiceField(Discipline.choices), required=False, allow_empty=False
    )


class CastleChangeSerializer(NewCastleSerializer):
    name = make_name_field(required=False)
    handicap_reduction = serializers.IntegerField(required=False, min_value=0, max_value=2)
    rates_small_boards = serializers.BooleanField(required=False)
    has_ladder = serializers.BooleanField(required=False)
    is_closed = serializers.BooleanField(required=False, help_text="A closed Castle takes nothing new.")


class MembershipSerializer(OutputSerializer):
    castle = serializers.SlugField(source="castle.slug")
    player = PersonSerializer()
    has_login = serializers.BooleanField(source="player.has_login")
    status = serializers.ChoiceField(Membership.Status.choices)
    role = serializers.ChoiceField(Membership.Role.choices)


class MemberSerializer(MembershipSerializer):
    rating = RatingSerializer(allow_null=True, help_text="Null if it is hidden from you.")


class MemberChangeSerializer(InputSerializer):
    name = make_name_field(required=False, help_text="Only for a player without a login.")
    role = serializers.ChoiceField(Membership.Role.choices, required=False)
    is_junior = serializers.BooleanField(required=False)


class JoinSerializer(InputSerializer, DisciplineSerializer):
    player = KnownPlayerField(required=False, help_text="A player that you look after, instead of you.")


class InvitationSerializer(OutputSerializer):
    code = serializers.CharField()
    url = serializers.SerializerMethodField()

    def get_url(self, invitation: Invitation) -> str:
        return build_shareable_url(self.context["request"], invitation.get_absolute_url())


class LogEntrySerializer(OutputSerializer):
    at = serializers.DateTimeField()
    actor = PersonSerializer(allow_null=True, help_text="Null for the host on the command line.")
    action = serializers.ChoiceField(AuditEntry.Action.choices)
    player = PersonSerializer(allow_null=True)


class Castles(Endpoint):
    @extend_schema(responses=CastleSerializer(many=True), summary="The Castles that I belong to")
    def get(self, request: Request) -> Response:
        return self.paged(CastleSerializer, access.get_castles(self.actor))

    @extend_schema(request=NewCastleSerializer, responses={201: CastleSerializer}, summary="Found a Castle")
    def post(self, request: Request) -> Response:
        return self.reply(
            CastleSerializer, found_castle(actor=self.actor, **self.sent(NewCastleSerializer)), 201
        )


class MyMemberships(Endpoint):
    @extend_schema(
        responses=MembershipSerializer(many=True), summary="Where I am a member or have asked to be"
    )
    def get(self, request: Request) -> Response:
        return self.paged(MembershipSerializer, access.list_own_memberships(self.actor))


class OneCastle(Endpoint):
    @extend_schema(responses=CastleSerializer, summary="A Castle")
    def get(self, request: Request, slug: str) -> Response:
        return self.reply(CastleSerializer, access.get_castle_as_member(self.actor, slug))

    @extend_schema(request=CastleChangeSerializer, responses=CastleSerializer, summary="Change a Castle")
    def patch(self, request: Request, slug: str) -> Response:
        castle = access.get_castle_as_organizer(self.actor, slug)
        changes = self.sent(CastleChangeSerializer)
        with transaction.atomic():
            if "is_closed" in changes:
                set_closed(actor=self.actor, castle=castle, closed=changes.pop("is_closed"))
            if changes:
                change_castle(actor=self.actor, castle=castle, **changes)
        return self.reply(CastleSerializer, castle)

    @extend_schema(responses={204: None}, summary="Delete a Castle that has no games")
    def delete(self, request: Request, slug: str) -> Response:
        delete_castle(actor=self.actor, castle=access.get_castle_as_organizer(self.actor, slug))
        return Response(status=204)


class Members(Endpoint):
    @extend_schema(
        parameters=[SearchSerializer, DisciplineSerializer],
        responses=MemberSerializer(many=True),
        summary="Members, by the ratings I may see",
    )
    def get(self, request: Request, slug: str) -> Response:
        castle = access.get_castle_as_member(self.actor, slug)
        players = access.get_members(castle, **self.sent(SearchSerializer, request.query_params))
        rows = sort_by_shown_rating(
            self.actor, disciplines.require_played_at(castle, request.query_params.get("discipline")), players
        )
        return self.paged(MemberSerializer, rows, lambda page: _as_members(castle, page))

    @extend_schema(
        request=NameSerializer, responses={201: MembershipSerializer}, summary="Add a player with no login"
    )
    def post(self, request: Request, slug: str) -> Response:
        castle = access.get_castle_as_organizer(self.actor, slug)
        added = membership.add_player(actor=self.actor, castle=castle, **self.sent(NameSerializer))
        return self.reply(MembershipSerializer, added, 201)


def _as_members(castle: Castle, rows: list[tuple[Player, ShownRating | None]]) -> list[dict[str, Any]]:
    roles = dict(castle.memberships.filter(player__in=[row[0] for row in rows]).values_list("player", "role"))
    shared = {"castle": castle, "status": Membership.Status.ADMITTED}
    return [{**shared, "player": player, "role": roles[player.pk], "rating": shown} for player, shown in rows]


class Member(Endpoint):
    @extend_schema(
        request=MemberChangeSerializer, responses=MembershipSerializer, summary="Promote, demote or rename"
    )
    def patch(self, request: Request, slug: str, player_id: int) -> Response:
        member, data = access.get_membership(self.actor, slug, player_id), self.sent(MemberChangeSerializer)
        access.require_organizer(self.actor, member.castle)
        with transaction.atomic():
            if "name" in data:
                membership.rename_player(actor=self.actor, membership=member, name=data["name"])
            if "role" in data:
                membership.set_role(actor=self.actor, membership=member, role=data["role"])
            if "is_junior" in data:
                membership.set_junior(actor=self.actor, membership=member, is_junior=data["is_junior"])
        return self.reply(MembershipSerializer, member)

    @extend_schema(responses={204: None}, summary="Leave, remove a member, or turn an applicant away")
    def delete(self, request: Request, slug: str, player_id: int) -> Response:
        membership.end_membership(
            actor=self.actor, membership=access.get_membership(self.actor, slug, player_id)
        )
        return Response(status=204)


class Admit(Endpoint):
    @extend_schema(request=None, responses=MembershipSerializer, summary="Admit an applicant")
    def post(self, request: Request, slug: str, player_id: int) -> Response:
        member = access.get_membership(self.actor, slug, player_id)
        membership.admit_member(actor=self.actor, membership=member)
        return self.reply(MembershipSerializer, member)


class Applicants(Endpoint):
    @extend_schema(
        responses=MembershipSerializer(many=True), summary="Who asks to join the Castles that I run"
    )
    def get(self, request: Request) -> Response:
        return self.paged(MembershipSerializer, access.get_applicants(self.actor))


class Invitations(Endpoint):
    @extend_schema(responses=InvitationSerializer(many=True), summary="A Castle's invitations")
    def get(self, request: Request, slug: str) -> Response:
        return self.paged(
            InvitationSerializer, access.get_castle_as_organizer(self.actor, slug).invitations.all()
        )

    @extend_schema(request=None, responses={201: InvitationSerializer}, summary="Make an invitation")
    def post(self, request: Request, slug: str) -> Response:
        castle = access.get_castle_as_organizer(self.actor, slug)
        return self.reply(
            InvitationSerializer, invitations.create_invitation(actor=self.actor, castle=castle), 201
        )


class OneInvitation(Endpoint):
    @extend_schema(responses={204: None}, summary="Revoke an invitation")
    def delete(self, request: Request, slug: str, code: str) -> Response:
        invitations.revoke_invitation(
            actor=self.actor, castle=access.get_castle_as_organizer(self.actor, slug), code=code
        )
        return Response(status=204)


class Join(Endpoint):
    @extend_schema(
        request=JoinSerializer,
        responses=MembershipSerializer,
        summary="Ask to join, and check in if a night is open",
    )
    def post(self, request: Request, code: str) -> Response:
        asked = join_and_check_in(
            actor=self.actor, invitation=access.get_invitation(code), **self.sent(JoinSerializer)
        )[0]
        return self.reply(MembershipSerializer, asked)


class Log(Endpoint):
    @extend_schema(responses=LogEntrySerializer(many=True), summary="Who did what in a Castle")
    def get(self, request: Request, slug: str) -> Response:
        castle = access.get_castle_as_organizer(self.actor, slug)
        return self.paged(LogEntrySerializer, castle.log.select_related("actor", "player"))
