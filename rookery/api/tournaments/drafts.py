"""Pairing a round, reading and changing its draft, and the reasons for its pairs. All are for arbiters."""

from typing import Any

from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from castles.access import is_organizer
from rookery.api.base import POLL_PARAMETER
from rookery.api.serializers import InputSerializer, OutputSerializer
from rookery.api.tournaments.base import TournamentEndpoint
from rookery.api.tournaments.boards import TournamentBoardSerializer, TwoEntrantsSerializer, describe_boards
from rookery.api.tournaments.fields import (
    COLOURS,
    FLOATS,
    KnownEntrantField,
    NamedEntrantSerializer,
    fetch_names,
)
from tournaments import drafts
from tournaments.errors import describe_problem
from tournaments.locks import reload_rows
from tournaments.models import Round
from tournaments.snapshots import read_boards, take_snapshot


class PairingProblemSerializer(OutputSerializer):
    code = serializers.CharField(help_text="Such as `no_legal_pairing`.")
    detail = serializers.CharField()


class DraftWarningSerializer(OutputSerializer):
    code = serializers.CharField(help_text="Such as `rematch`.")
    detail = serializers.CharField()
    entrants = serializers.ListField(child=serializers.IntegerField())


class DraftSerializer(OutputSerializer):
    section = serializers.IntegerField()
    number = serializers.IntegerField()
    state = serializers.ChoiceField(Round.State.choices, help_text="Poll while it is `queued`.")
    boards = TournamentBoardSerializer(many=True)
    byes = TournamentBoardSerializer(many=True, help_text="Byes and absences, by name.")
    fixed_boards = serializers.ListField(
        child=serializers.IntegerField(), help_text="The ids of those that stay when it is paired again."
    )
    forbidden_pairs = serializers.ListField(child=serializers.ListField(child=serializers.IntegerField()))
    allows_rematches = serializers.BooleanField()
    warnings = DraftWarningSerializer(many=True, help_text="The rules that the draft breaks.")
    problem = PairingProblemSerializer(allow_null=True, help_text="Why the system could not pair it.")


class PairRoundSerializer(InputSerializer):
    absent = serializers.ListField(
        child=KnownEntrantField(),
        required=False,
        help_text="All who miss the round. If it is left out, the absences stay as they are.",
    )
    allow_rematches = serializers.BooleanField(default=False, help_text="In a Keizer or a McMahon.")
    redo = serializers.BooleanField(
        default=False, help_text="If there is a draft, pair it again apart from its fixed boards."
    )


class FixedPairSerializer(InputSerializer):
    first = KnownEntrantField()
    second = KnownEntrantField(allow_null=True, help_text="Null gives `first` the pairing bye.")


class ForbiddenPairSerializer(TwoEntrantsSerializer):
    forbidden = serializers.BooleanField(default=True, help_text="False allows the pair again.")


class PairingFactsSerializer(OutputSerializer):
    entrant = NamedEntrantSerializer()
    opponent = NamedEntrantSerializer(allow_null=True)
    score = serializers.FloatField(help_text="That they were paired on. A postponed game is a draw in it.")
    score_group = serializers.IntegerField(help_text="1 is the highest.")
    floated = serializers.ChoiceField(FLOATS, allow_null=True)
    earlier_floats = serializers.ListField(child=serializers.ChoiceField(FLOATS, allow_null=True))
    colour = serializers.ChoiceField(COLOURS, allow_null=True)
    earlier_colours = serializers.ListField(child=serializers.ChoiceField(COLOURS))
    due_colour = serializers.ChoiceField(COLOURS, allow_null=True, source="preference.colour")
    due_strength = serializers.IntegerField(
        source="preference.strength", help_text="From 0 for no preference to 3 for an absolute one."
    )
    may_have_bye = serializers.BooleanField()


class DraftEndpoint(TournamentEndpoint):
    def describe(self, round_: Round) -> dict[str, Any]:
        """Return what `DraftSerializer` reads."""
        problem = round_.problem and {
            "code": round_.problem["code"].lower(),
            "detail": describe_problem(round_.problem),
        }
        return {
            "section": round_.section_id,
            "number": round_.number,
            "state": round_.state,
            **describe_boards(read_boards(round_.pairings.all()), fetch_names(round_.section)),
            "fixed_boards": list(round_.pairings.filter(is_fixed=True).values_list("pk", flat=True)),
            "forbidden_pairs": round_.forbidden_pairs,
            "allows_rematches": round_.allows_rematches,
            "warnings": self._list_warnings(round_) if round_.state == Round.State.DRAFT else [],
            "problem": problem or None,
        }

    def _list_warnings(self, round_: Round) -> list[dict[str, Any]]:
        with_kept_apart = is_organizer(self.actor, round_.section.tournament.castle)
        return [
            {
                "code": each.message.code.name.lower(),
                "detail": each.message.render(gettext),
                "entrants": each.entrants,
            }
            for each in drafts.check_draft(round_, with_kept_apart=with_kept_apart)
        ]

    def reply_with_draft(self, round_: Round, status: int = 200) -> Response:
        return self.reply(DraftSerializer, self.describe(round_), status)


class Pair(DraftEndpoint):
    @extend_schema(
        request=PairRoundSerializer, responses={202: DraftSerializer}, summary="Pair the next round"
    )
    def post(self, request: Request, section_id: int, number: int) -> Response:
        """A worker pairs it. Poll the draft until its `state` is `draft`."""
        round_ = self.get_round_as_arbiter(section_id, number)
        drafts.queue_pairing(actor=self.actor, round_=round_, **self.read_input(PairRoundSerializer))
        # The worker may have finished already.
        reload_rows(round_)
        return self.reply_with_draft(round_, 202)


class Draft(DraftEndpoint):
    @extend_schema(
        parameters=[POLL_PARAMETER], responses={200: DraftSerializer, 204: None}, summary="A round's draft"
    )
    def get(self, request: Request, section_id: int, number: int) -> Response:
        round_ = self.get_round_as_arbiter(section_id, number)
        described = self.describe(round_)
        if self.has_section_version(round_.section, described):
            return Response(status=204)
        return self.reply(DraftSerializer, described)

    @extend_schema(responses={204: None}, summary="Throw a draft away, and keep its absences")
    def delete(self, request: Request, section_id: int, number: int) -> Response:
        drafts.cancel_draft(actor=self.actor, round_=self.get_round_as_arbiter(section_id, number))
        return Response(status=204)


class Fix(DraftEndpoint):
    @extend_schema(request=FixedPairSerializer, responses=DraftSerializer, summary="Pair two by hand")
    def post(self, request: Request, section_id: int, number: int) -> Response:
        """Their former opponents are left without a board. It can also start a draft."""
        round_ = self.get_round_as_arbiter(section_id, number)
        drafts.fix_pair(actor=self.actor, round_=round_, **self.read_input(FixedPairSerializer))
        return self.reply_with_draft(round_)


class Swap(DraftEndpoint):
    @extend_schema(
        request=TwoEntrantsSerializer, responses=DraftSerializer, summary="Have two entrants change places"
    )
    def post(self, request: Request, section_id: int, number: int) -> Response:
        round_ = self.get_round_as_arbiter(section_id, number)
        drafts.swap_entrants(actor=self.actor, round_=round_, **self.read_input(TwoEntrantsSerializer))
        return self.reply_with_draft(round_)


class Forbid(DraftEndpoint):
    @extend_schema(
        request=ForbiddenPairSerializer, responses=DraftSerializer, summary="Keep two apart in this round"
    )
    def post(self, request: Request, section_id: int, number: int) -> Response:
        round_ = self.get_round_as_arbiter(section_id, number)
        drafts.forbid_pair(actor=self.actor, round_=round_, **self.read_input(ForbiddenPairSerializer))
        return self.reply_with_draft(round_)


class Explanation(TournamentEndpoint):
    @extend_schema(
        responses=PairingFactsSerializer(many=True),
        summary="The score groups, floats and colours behind a draft or a published round",
    )
    def get(self, request: Request, section_id: int, number: int) -> Response:
        section = self.get_round_as_arbiter(section_id, number).section
        facts = section.system.explain_round(take_snapshot(section, with_draft=True), number)
        names = fetch_names(section)
        rows = [
            vars(each) | {"entrant": names.get(each.entrant), "opponent": names.get(each.opponent or 0)}
            for each in facts
        ]
        return self.reply_with_page(PairingFactsSerializer, rows)
