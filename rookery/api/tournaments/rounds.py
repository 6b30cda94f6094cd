"""A round as members see it, and publishing it, taking it back and accepting its reports."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from rookery.api.base import POLL_PARAMETER
from rookery.api.game_serializers import AcceptedSerializer
from rookery.api.serializers import InputSerializer, OutputSerializer, make_id_field
from rookery.api.tournaments.base import TournamentEndpoint
from rookery.api.tournaments.boards import TournamentBoardSerializer, describe_boards
from rookery.api.tournaments.fields import name_entrants
from tournaments import results, rounds
from tournaments.access import get_round
from tournaments.models import Round
from tournaments.standings_cache import Table, get_table


class RoundSerializer(OutputSerializer):
    section = serializers.IntegerField()
    number = serializers.IntegerField()
    day = serializers.DateField(allow_null=True)
    is_published = serializers.BooleanField()
    boards = TournamentBoardSerializer(many=True, help_text="By number. Empty until it is published.")
    byes = TournamentBoardSerializer(many=True, help_text="Byes and absences, by name.")


class RoundReportsSerializer(InputSerializer):
    claims = serializers.ListField(
        child=make_id_field(), required=False, help_text="The one-sided reports to accept. All, if left out."
    )


def _describe_round(round_: Round, table: Table) -> dict[str, Any]:
    """Return what `RoundSerializer` reads. A table has no draft, so any member may see this."""
    boards = [each for each in table.boards if each.board.round == round_.number]
    return {
        "section": round_.section_id,
        "number": round_.number,
        "day": round_.day,
        "is_published": round_.number <= table.published_rounds,
        **describe_boards(boards, name_entrants(table)),
    }


class OneRound(TournamentEndpoint):
    @extend_schema(
        parameters=[POLL_PARAMETER],
        responses={200: RoundSerializer, 204: None},
        summary="A round's pairings and results",
    )
    def get(self, request: Request, section_id: int, number: int) -> Response:
        round_ = get_round(self.actor, section_id, number)
        described = _describe_round(round_, get_table(round_.section))
        if self.has_section_version(round_.section, described):
            return Response(status=204)
        return self.reply(RoundSerializer, described)


class Publish(TournamentEndpoint):
    @extend_schema(request=None, responses=RoundSerializer, summary="Publish a draft, and create its games")
    def post(self, request: Request, section_id: int, number: int) -> Response:
        round_ = get_round(self.actor, section_id, number)
        rounds.publish_round(actor=self.actor, round_=round_)
        return self.reply(RoundSerializer, _describe_round(round_, get_table(round_.section)))


class TakeBack(TournamentEndpoint):
    @extend_schema(request=None, responses={204: None}, summary="Make the last published round a draft again")
    def post(self, request: Request, section_id: int, number: int) -> Response:
        """It is refused once a board has a result or a report."""
        rounds.take_back_round(actor=self.actor, round_=get_round(self.actor, section_id, number))
        return Response(status=204)


class AcceptReports(TournamentEndpoint):
    @extend_schema(
        request=RoundReportsSerializer,
        responses=AcceptedSerializer,
        summary="Accept a round's one-sided reports",
    )
    def post(self, request: Request, section_id: int, number: int) -> Response:
        accepted = results.accept_reports(
            actor=self.actor,
            round_=get_round(self.actor, section_id, number),
            **self.read_input(RoundReportsSerializer),
        )
        return self.reply(AcceptedSerializer, {"accepted": accepted})
