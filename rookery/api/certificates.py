"""API endpoints for dan certificates: progress, requests and answers."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from castles.access import get_membership
from ratings import certificates
from ratings.models import Certificate
from rookery.api.base import Endpoint
from rookery.api.serializers import (
    OutputSerializer,
    PersonSerializer,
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
        return self.reply_with_page(CertificateSerializer, certificates.get_known_certificates(self.actor))


class CertificatesToAnswer(Endpoint):
    @extend_schema(
        responses=CertificateSerializer(many=True), summary="Those asked for, or whose basis is lost"
    )
    def get(self, request: Request) -> Response:
        return self.reply_with_page(
            CertificateSerializer, certificates.get_certificates_to_answer(self.actor)
        )


class AnswerCertificate(Endpoint):
    @extend_schema(
        request=None, responses={204: None}, summary="Award or uphold it; or decline or withdraw it"
    )
    def post(self, request: Request, certificate_id: int, approve: bool) -> Response:
        certificates.answer_certificate(actor=self.actor, certificate_id=certificate_id, approve=approve)
        return Response(status=204)
