"""A section's standings and prizes, and one entrant's card."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from rookery.api.base import POLL_PARAMETER
from rookery.api.serializers import OutputSerializer
from rookery.api.tournaments.base import TournamentEndpoint
from rookery.api.tournaments.fields import CARD_RESULTS, NamedEntrantSerializer, Names, name_entrants
from rookery.api.tournaments.systems import TiebreakSerializer, describe_tiebreaks
from tournaments.access import get_entrant, get_section, may_run
from tournaments.models import Section
from tournaments.prizes import list_prizes
from tournaments.standings_cache import Table, get_table
from tournaments.systems.cards import make_cards
from tournaments.systems.standings import Standing
from tournaments.systems.tiebreaks import RATING_TIEBREAKS


class StandingSerializer(OutputSerializer):
    entrant = NamedEntrantSerializer()
    place = serializers.IntegerField(
        allow_null=True, help_text="A complete tie shares it. Null for one who has left the standings."
    )
    points = serializers.FloatField(help_text="A McMahon is ordered by the tie-break `MMS` instead.")
    tiebreaks = serializers.DictField(
        child=serializers.FloatField(allow_null=True),
        help_text="By code. Those that use ratings are null except to arbiters.",
    )
    withdrawn = serializers.BooleanField()


class PrizeSerializer(OutputSerializer):
    title = serializers.CharField()
    winners = NamedEntrantSerializer(many=True)


class StandingsSerializer(OutputSerializer):
    section = serializers.IntegerField()
    published_rounds = serializers.IntegerField()
    is_finished = serializers.BooleanField()
    tiebreaks = TiebreakSerializer(many=True, help_text="In the order that they apply.")
    rows = StandingSerializer(many=True, help_text="By place, then by name. Empty until round 1 is over.")
    prizes = PrizeSerializer(many=True, help_text="As things stand. They are final with `is_finished`.")


class CardLineSerializer(OutputSerializer):
    round = serializers.IntegerField()
    result = serializers.ChoiceField(CARD_RESULTS)
    opponent = NamedEntrantSerializer(allow_null=True)
    moves_first = serializers.BooleanField()
    handicap = serializers.IntegerField(help_text="The ranks received or, if negative, given.")
    game = serializers.IntegerField(allow_null=True)


class KeizerLineSerializer(OutputSerializer):
    round = serializers.IntegerField(allow_null=True, help_text="Null for the entrant's own value.")
    result = serializers.ChoiceField(CARD_RESULTS, allow_null=True)
    opponent = serializers.IntegerField(allow_null=True, help_text="Whose value it is. Null for their own.")
    value = serializers.IntegerField()
    percent = serializers.IntegerField()
    points = serializers.FloatField()


class CardSerializer(OutputSerializer):
    entrant = NamedEntrantSerializer()
    standing = StandingSerializer(allow_null=True, help_text="Null until round 1 is over.")
    tiebreaks = TiebreakSerializer(many=True)
    lines = CardLineSerializer(many=True, help_text="One for each published round.")
    keizer_sum = KeizerLineSerializer(
        many=True, help_text="How a Keizer score adds up. Empty except to their family and to arbiters."
    )


def _describe_standings(section: Section, table: Table, *, is_arbiter: bool) -> dict[str, Any]:
    names = name_entrants(table)
    return {
        "section": section.pk,
        "published_rounds": table.published_rounds,
        "is_finished": table.is_finished,
        "tiebreaks": _list_tiebreaks(section, table),
        "rows": [_describe_standing(row, names, is_arbiter=is_arbiter) for row in table.standings],
        "prizes": [
            {"title": prize.title, "winners": [names[each.pk] for each in prize.winners]}
            for prize in list_prizes(section, table)
        ],
    }


def _list_tiebreaks(section: Section, table: Table) -> list[dict[str, str]]:
    """Return the tie-breaks that the rows have. Those of a McMahon always begin with its score."""
    codes = table.standings[0].tiebreaks if table.standings else section.tiebreaks
    return describe_tiebreaks(section.system, codes)


def _describe_standing(row: Standing, names: Names, *, is_arbiter: bool) -> dict[str, Any]:
    hidden = () if is_arbiter else RATING_TIEBREAKS
    return {
        "entrant": names[row.entrant],
        "place": row.place,
        "points": row.points,
        "tiebreaks": {code: None if code in hidden else value for code, value in row.tiebreaks.items()},
        "withdrawn": row.withdrawn,
    }


def _describe_card_lines(table: Table, entrant_id: int, names: Names) -> list[dict[str, Any]]:
    games = {each.board.round: each.game_id for each in table.boards if entrant_id in each.board.entrants}
    return [
        {
            "round": line.round,
            "result": line.result.value,
            "opponent": names.get(line.opponent or 0),
            "moves_first": line.moves_first,
            "handicap": line.handicap,
            "game": games.get(line.round),
        }
        for line in make_cards(table.snapshot, table.published_rounds).get(entrant_id, [])
    ]


class Standings(TournamentEndpoint):
    @extend_schema(
        parameters=[POLL_PARAMETER],
        responses={200: StandingsSerializer, 204: None},
        summary="A section's standings and prizes",
    )
    def get(self, request: Request, section_id: int) -> Response:
        section = get_section(self.actor, section_id)
        is_arbiter = may_run(self.actor, section.tournament)
        described = _describe_standings(section, get_table(section), is_arbiter=is_arbiter)
        if self.has_section_version(section, described):
            return Response(status=204)
        return self.reply(StandingsSerializer, described)


class Card(TournamentEndpoint):
    @extend_schema(responses=CardSerializer, summary="An entrant's rounds, score and tie-breaks")
    def get(self, request: Request, entrant_id: int) -> Response:
        entrant = get_entrant(self.actor, entrant_id)
        section, table = entrant.section, get_table(entrant.section)
        names = name_entrants(table)
        row = next((each for each in table.standings if each.entrant == entrant.pk), None)
        is_arbiter = may_run(self.actor, section.tournament)
        may_see_sum = is_arbiter or self.actor.acts_for(entrant.player)
        card = {
            "entrant": names.get(entrant.pk),
            "standing": row and _describe_standing(row, names, is_arbiter=is_arbiter),
            "tiebreaks": _list_tiebreaks(section, table),
            "lines": _describe_card_lines(table, entrant.pk, names),
            "keizer_sum": row.sum_lines if row and may_see_sum else [],
        }
        return self.reply(CardSerializer, card)
