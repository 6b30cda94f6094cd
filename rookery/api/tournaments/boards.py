"""The boards of a published round, and what an arbiter does to them: outcomes, extra boards and byes."""

from collections.abc import Collection
from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from games.models import Status
from games.reasons import LONGEST_REASON
from rookery.api.serializers import InputSerializer, OutputSerializer
from rookery.api.tournaments.base import TournamentEndpoint
from rookery.api.tournaments.fields import (
    BYES,
    OUTCOMES,
    OUTCOMES_OF_A_PAIR,
    KnownEntrantField,
    NamedEntrantSerializer,
    Names,
    fetch_names,
)
from tournaments import results
from tournaments.access import get_pairing
from tournaments.models import Pairing
from tournaments.snapshots import StoredBoard, read_board
from tournaments.systems.outcomes import Outcome


class TournamentBoardSerializer(OutputSerializer):
    id = serializers.IntegerField()
    number = serializers.IntegerField(help_text="In the room. It is 0 in a draft, and for a bye.")
    first = NamedEntrantSerializer(help_text="Moves first.")
    second = NamedEntrantSerializer(allow_null=True, help_text="Null for a bye or an absence.")
    outcome = serializers.ChoiceField(OUTCOMES, help_text="A report counts once it is confirmed.")
    handicap = serializers.IntegerField(help_text="The ranks that `first` receives or, if negative, gives.")
    game = serializers.IntegerField(allow_null=True)
    status = serializers.ChoiceField(Status.choices, allow_null=True, help_text="That of its game.")


class BoardOutcomeSerializer(InputSerializer):
    outcome = serializers.ChoiceField(
        OUTCOMES_OF_A_PAIR, help_text="`first_forfeited` means that `first` did not come."
    )
    reason = serializers.CharField(max_length=LONGEST_REASON, default="", allow_blank=True)


class ByeSerializer(InputSerializer):
    outcome = serializers.ChoiceField(BYES)


class TwoEntrantsSerializer(InputSerializer):
    first = KnownEntrantField()
    second = KnownEntrantField()


def describe_boards(boards: Collection[StoredBoard], names: Names) -> dict[str, list[dict[str, Any]]]:
    """Return a round's `boards` in their order, and its `byes` by name, as the serializers read them."""
    # Someone may have entered, or been deleted, between the reading of the boards and of the names.
    rows = [_describe_board(each, names) for each in boards if names.keys() >= set(each.board.entrants)]
    byes = sorted((row for row in rows if not row["second"]), key=lambda row: row["first"]["name"].casefold())
    return {"boards": [row for row in rows if row["second"]], "byes": byes}


def _describe_board(stored: StoredBoard, names: Names) -> dict[str, Any]:
    return {
        "id": stored.id,
        "number": stored.number,
        "first": names[stored.board.first],
        "second": names.get(stored.board.second or 0),
        "outcome": stored.board.outcome.value,
        "handicap": stored.board.handicap,
        "game": stored.game_id,
        "status": stored.status or None,
    }


class BoardEndpoint(TournamentEndpoint):
    def reply_with_board(self, pairing: Pairing, status: int = 200) -> Response:
        row = _describe_board(read_board(pairing), fetch_names(pairing.round.section))
        return self.reply(TournamentBoardSerializer, row, status)


class Boards(BoardEndpoint):
    @extend_schema(
        request=TwoEntrantsSerializer,
        responses={201: TournamentBoardSerializer},
        summary="Pair two who have no opponent in a published round",
    )
    def post(self, request: Request, section_id: int, number: int) -> Response:
        round_ = self.get_round_as_arbiter(section_id, number)
        pairing = results.add_board(actor=self.actor, round_=round_, **self.read_input(TwoEntrantsSerializer))
        return self.reply_with_board(pairing, 201)


class OneBoard(BoardEndpoint):
    @extend_schema(responses=TournamentBoardSerializer, summary="A board of a published round")
    def get(self, request: Request, pairing_id: int) -> Response:
        return self.reply_with_board(get_pairing(self.actor, pairing_id))

    @extend_schema(responses={204: None}, summary="Take a board out of a published round")
    def delete(self, request: Request, pairing_id: int) -> Response:
        results.remove_board(actor=self.actor, pairing=get_pairing(self.actor, pairing_id))
        return Response(status=204)


class BoardOutcome(BoardEndpoint):
    @extend_schema(
        request=BoardOutcomeSerializer,
        responses=TournamentBoardSerializer,
        summary="Give a board a result or a forfeit, postpone it, or clear it",
    )
    def put(self, request: Request, pairing_id: int) -> Response:
        """It is for arbiters, and on their own board it is only a report. Players report on the `game`."""
        pairing = get_pairing(self.actor, pairing_id)
        sent = self.read_input(BoardOutcomeSerializer)
        results.set_outcome(
            actor=self.actor, pairing=pairing, outcome=Outcome(sent["outcome"]), reason=sent["reason"]
        )
        return self.reply_with_board(pairing)


class Bye(BoardEndpoint):
    @extend_schema(
        request=ByeSerializer,
        responses=TournamentBoardSerializer,
        summary="Choose what an entrant with no opponent gets for a published round",
    )
    def put(self, request: Request, section_id: int, number: int, entrant_id: int) -> Response:
        round_ = self.get_round_as_arbiter(section_id, number)
        entrant = get_object_or_404(round_.section.entrants, pk=entrant_id)
        bye = Outcome(self.read_input(ByeSerializer)["outcome"])
        return self.reply_with_board(
            results.set_bye(actor=self.actor, round_=round_, entrant=entrant, bye=bye)
        )
