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
from tournaments.systems.cards import make_cards
from tournaments.systems.standings import Standing
from tournaments.systems.tiebreaks import RATING_TIEBREAKS
from tournaments.tables import Table, get_table


class StandingSerializer(OutputSerializer):
    entrant = NamedEntrantSerializer()
    place = serializers.IntegerField(
        allow_null=True, help_text="A complete tie shares it. Null for one who has left the standings."
    )
    points = serializers.FloatField()
    tiebreaks = serializers.DictField(
        child=serializers.FloatField(allow_null=True), help_text="By code. One that uses ratings is null."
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


def describe_standings(section: Section, table: Table) -> dict[str, Any]:
    """Return what `StandingsSerializer` reads. Any member may see all of it."""
    names = name_entrants(table)
    return {
        "section": section.pk,
        "published_rounds": table.published_rounds,
        "is_finished": table.is_finished,
        "tiebreaks": describe_tiebreaks(section.system, section.tiebreaks),
        "rows": [_describe_standing(row, names) for row in table.standings],
        "prizes": [
            {"title": prize.title, "winners": [names[each.pk] for each in prize.winners]}
            for prize in list_prizes(section, table)
        ],
    }


def _describe_standing(row: Standing, names: Names) -> dict[str, Any]:
    return {
        "entrant": names[row.entrant],
        "place": row.place,
        "points": row.points,
        "tiebreaks": {
            code: None if code in RATING_TIEBREAKS else each for code, each in row.tiebreaks.items()
        },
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
        described = describe_standings(section, get_table(section))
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
        # The values in a sum follow the seeds after round 1.
        may_see_sum = self.actor.acts_for(entrant.player) or may_run(self.actor, section.tournament)
        card = {
            "entrant": names.get(entrant.pk),
            "standing": row and _describe_standing(row, names),
            "tiebreaks": describe_tiebreaks(section.system, section.tiebreaks),
            "lines": _describe_card_lines(table, entrant.pk, names),
            "keizer_sum": row.sum_lines if row and may_see_sum else [],
        }
        return self.reply(CardSerializer, card)
