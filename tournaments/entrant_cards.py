"""One entrant's card: each published round from their side, and what their score and tie-breaks are."""

from decimal import Decimal
from typing import NamedTuple

from tournaments.labels import RESULT_LABELS
from tournaments.listings import (
    Column,
    ListedEntrant,
    Side,
    StandingRow,
    build_standings,
    format_score,
    format_scores,
    list_entrants,
    list_sides,
)
from tournaments.models import Entrant
from tournaments.standings_cache import Table
from tournaments.systems.cards import make_cards
from tournaments.systems.keizer import Keizer
from tournaments.systems.outcomes import Result
from tournaments.systems.standings import SumLine


class RoundLine(NamedTuple):
    round: int
    result: str
    opponent: ListedEntrant | None
    side: Side | None
    # The opponent's score as it stands, which most tie-breaks add up. It can be empty.
    opponent_score: str
    # None in a Keizer, which has `EntrantCard.sum_rows`, and for a game that does not count, or not yet.
    points: str | None


class SumRow(NamedTuple):
    """A line of a Keizer score. `opponent` is None if the value is the entrant's own."""

    line: SumLine
    result: str
    opponent: ListedEntrant | None
    points: str


class EntrantCard(NamedTuple):
    # None until there are standings.
    standing: StandingRow | None
    rounds: list[RoundLine]
    # The points and tie-breaks, in the order that they apply.
    scores: list[tuple[Column, str]]
    hidden_columns: list[Column]
    sum_rows: list[SumRow]
    total: str


def build_entrant_card(entrant: Entrant, table: Table) -> EntrantCard:
    """Return the entrant's card. It is empty if they entered after the table was read."""
    section, entrants = entrant.section, list_entrants(table)
    standings, (first_side, second_side) = build_standings(section, table), list_sides(section)
    rows = {row.entrant.id: row for row in standings.rows}
    unplaced = {id_ for id_, row in rows.items() if row.place is None}
    # A Keizer goes by values, which are in its sum.
    adds_up = not isinstance(section.system, Keizer)
    rounds = []
    for line in make_cards(table.snapshot, table.published_rounds).get(entrant.pk, []):
        opponent = entrants.get(line.opponent or 0)
        counts = line.result is not Result.OPEN and not unplaced & {entrant.pk, line.opponent}
        rounds.append(
            RoundLine(
                round=line.round,
                result=str(RESULT_LABELS[line.result]),
                opponent=opponent,
                side=(first_side if line.moves_first else second_side) if opponent else None,
                opponent_score=rows[opponent.id].scores[0] if opponent and rows and adds_up else "",
                points=format_score(table.snapshot.scoring.points_for(line.result))
                if counts and adds_up
                else None,
            )
        )

    lines = [line for row in table.standings if row.entrant == entrant.pk for line in row.sum_lines]
    amounts = [line.points for line in lines]
    total, *texts = format_scores([sum(amounts, Decimal(0)), *amounts])
    sum_rows = [
        SumRow(
            line,
            str(RESULT_LABELS[line.result]) if line.result else "",
            entrants.get(line.opponent or 0),
            text,
        )
        for line, text in zip(lines, texts, strict=True)
    ]
    standing = rows.get(entrant.pk)
    scores = list(zip(standings.columns, standing.scores, strict=True)) if standing else []
    return EntrantCard(standing, rounds, scores, standings.hidden_columns, sum_rows, total)
