"""Handicaps, resets, the class ladder and certificates."""

from django.core.exceptions import PermissionDenied
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from castles.access import get_castle_as_member, get_castle_as_organizer, get_membership, is_organizer
from castles.disciplines import require_played_at
from castles.models import Discipline
from games.access import require_members
from ratings import certificates, handicaps, ladder, rank_resets
from ratings.engine.disciplines import RANKED
from ratings.errors import as_validation_error
from ratings.models import Certificate
from rookery.api.base import Endpoint
from rookery.api.serializers import (
    DisciplineSerializer,
    InputSerializer,
    KnownPlayerField,
    OddsSerializer,
    OutputSerializer,
    PersonSerializer,
)

RANKED_CHOICES = [choice for choice in Discipline.choices if choice[0] in RANKED]
_BEYOND_HANDICAPS = "Whether these are the largest odds, and the gap is wider still."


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
    is_beyond_handicaps = serializers.BooleanField(help_text=_BEYOND_HANDICAPS)


class PairSerializer(DisciplineSerializer):
    one = KnownPlayerField()
    other = KnownPlayerField()
    board_size = serializers.IntegerField(required=False)


class SuggestionSerializer(OddsSerializer):
    first = PersonSerializer()
    second = PersonSerializer()
    is_beyond_handicaps = serializers.BooleanField(help_text=_BEYOND_HANDICAPS)


class ResetSerializer(OutputSerializer):
    id = serializers.IntegerField()
    player = PersonSerializer()
    discipline = serializers.ChoiceField(Discipline.choices)
    rank = serializers.CharField()
    at = serializers.DateTimeField()


class RungSerializer(OutputSerializer):
    player = PersonSerializer()
    number = serializers.IntegerField(help_text="The class. Lower is stronger.")


class JoinLadderSerializer(InputSerializer):
    rank = serializers.CharField(
        default="",
        max_length=40,
        help_text="The declared rank, if left out. It counts only on first joining.",
    )


class ProgressSerializer(OutputSerializer):
    earned = serializers.IntegerField(help_text="The highest dan whose conditions are met, or 0.")
    reached = serializers.IntegerField(
        allow_null=True, help_text="The highest at an event's end. Null before five games."
    )
    has_run = serializers.BooleanField()
    games = serializers.IntegerField(help_text="That could be part of a run.")
    was_reset = serializers.BooleanField()
    calibrated_on = serializers.DateField(
        allow_null=True, help_text="Set if a calibration on that day keeps earlier strength from counting."
    )
    is_suspended = serializers.BooleanField(help_text="If so, the Castle's games show no progress.")


class CertificateSerializer(OutputSerializer):
    id = serializers.IntegerField()
    castle = serializers.SlugField(source="castle.slug")
    player = PersonSerializer()
    dan = serializers.IntegerField()
    awarded_at = serializers.DateTimeField(allow_null=True, help_text="Null while it is only asked for.")
    basis = serializers.ChoiceField(Certificate.Basis.choices)


class Calculator(Endpoint):
    permission_classes = (AllowAny,)

    @extend_schema(
        parameters=[TwoRanksSerializer], responses=CalculationSerializer, summary="The handicap for two ranks"
    )
    def get(self, request: Request) -> Response:
        return self.reply(
            CalculationSerializer,
            handicaps.calculate_handicap(**self.sent(TwoRanksSerializer, request.query_params)),
        )


class Suggestion(Endpoint):
    @extend_schema(
        parameters=[PairSerializer], responses=SuggestionSerializer, summary="The handicap for two members"
    )
    def get(self, request: Request, slug: str) -> Response:
        """For either of them, or an organizer."""
        castle = get_castle_as_member(self.actor, slug)
        asked = self.sent(PairSerializer, request.query_params)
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


class Resets(Endpoint):
    @extend_schema(responses=ResetSerializer(many=True), summary="The rank resets of a Castle's members")
    def get(self, request: Request, slug: str) -> Response:
        return self.paged(ResetSerializer, rank_resets.get_resets(get_castle_as_organizer(self.actor, slug)))


class OneReset(Endpoint):
    @extend_schema(responses={204: None}, summary="Cancel a reset")
    def delete(self, request: Request, slug: str, reset_id: int) -> Response:
        rank_resets.cancel_reset(
            actor=self.actor, castle=get_castle_as_organizer(self.actor, slug), reset_id=reset_id
        )
        return Response(status=204)


class Ladder(Endpoint):
    @extend_schema(responses=RungSerializer(many=True), summary="The class ladder")
    def get(self, request: Request, slug: str) -> Response:
        classes = ladder.compute_classes(get_castle_as_member(self.actor, slug))
        return self.paged(
            RungSerializer, [{"player": player, "number": number} for player, number in classes.items()]
        )


class OneRung(Endpoint):
    @extend_schema(request=JoinLadderSerializer, responses={204: None}, summary="Join the ladder")
    def put(self, request: Request, slug: str, player_id: int) -> Response:
        member = get_membership(self.actor, slug, player_id)
        ladder.join_ladder(
            actor=self.actor, castle=member.castle, player=member.player, **self.sent(JoinLadderSerializer)
        )
        return Response(status=204)

    @extend_schema(responses={204: None}, summary="Leave the ladder")
    def delete(self, request: Request, slug: str, player_id: int) -> Response:
        member = get_membership(self.actor, slug, player_id)
        ladder.leave_ladder(actor=self.actor, castle=member.castle, player=member.player)
        return Response(status=204)


class Dan(Endpoint):
    @extend_schema(responses=ProgressSerializer, summary="Which conditions for a certificate are met")
    def get(self, request: Request, slug: str, player_id: int) -> Response:
        member = get_membership(self.actor, slug, player_id)
        return self.reply(
            ProgressSerializer,
            certificates.get_certificate_progress(self.actor, member.castle, member.player),
        )

    @extend_schema(request=None, responses={201: CertificateSerializer}, summary="Ask for the certificate")
    def post(self, request: Request, slug: str, player_id: int) -> Response:
        member = get_membership(self.actor, slug, player_id)
        asked = certificates.ask_for_certificate(actor=self.actor, castle=member.castle, player=member.player)
        return self.reply(CertificateSerializer, asked, 201)


class Certificates(Endpoint):
    @extend_schema(
        responses=CertificateSerializer(many=True), summary="Mine, and those of the Castles that I run"
    )
    def get(self, request: Request) -> Response:
        return self.paged(CertificateSerializer, certificates.get_known_certificates(self.actor))


class CertificatesToAnswer(Endpoint):
    @extend_schema(
        responses=CertificateSerializer(many=True), summary="Those asked for, or whose basis is lost"
    )
    def get(self, request: Request) -> Response:
        return self.paged(CertificateSerializer, certificates.get_certificates_to_answer(self.actor))


class AnswerCertificate(Endpoint):
    @extend_schema(
        request=None, responses={204: None}, summary="Award or uphold it; or decline or withdraw it"
    )
    def post(self, request: Request, certificate_id: int, approve: bool) -> Response:
        certificates.answer_certificate(actor=self.actor, certificate_id=certificate_id, approve=approve)
        return Response(status=204)
