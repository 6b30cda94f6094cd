"""Turns the rows of a file into rows of the database: games and their statements.

They are plain dictionaries, because making model instances would take most of an import's time.
"""

from collections.abc import Sequence
from typing import Any

from accounts.models import Player
from core.bulk import PreparedRows, prepare_dicts
from games.models import Game, Import, Statement, Status
from games.played import make_played
from games.terms import Terms
from ratings.engine.rules import Played
from transfers.duplicate_rows import Lookalike
from transfers.imported_players import Roster, make_name_key
from transfers.row_identity import Row


def prepare_games(
    batch: Import, roster: Roster, to_rate: list[tuple[Played, str]], rows: Sequence[tuple[Row, int]]
) -> list[PreparedRows]:
    """Return what to insert for these rows, each of which is given with the id of its new game.

    Each game that is for rating is added to `to_rate`, with its discipline.
    """
    games, rulings = [], []
    for row, game_id in rows:
        terms = row.terms.as_columns()
        awaits = [must_accept(batch.by, roster, row.terms, player) for player in row.terms.players]
        waits = any(awaits)
        game = terms | {
            "id": game_id,
            "batch_id": batch.pk,
            "castle_id": batch.castle_id,
            "result": "" if waits else row.terms.result,
            "status": Status.WAITING.value if waits else Status.CONFIRMED.value,
            "day": batch.castle.day_of(row.terms.played_at),
            "event": row.record.event,
        }
        ruling = _make_statement(batch, Statement.Kind.IMPORT, row, game_id) | {
            "first_name_key": make_name_key(row.record.first),
            "second_name_key": make_name_key(row.record.second),
            "is_undated": row.record.is_undated,
            "is_open": waits,
            "awaits_first": awaits[0],
            "awaits_second": awaits[1],
        }
        games.append(game)
        rulings.append(terms | ruling)
        if not waits and not row.terms.friendly:
            to_rate.append((make_played(game), row.terms.discipline))
    return [prepare_dicts(Game, games), prepare_dicts(Statement, rulings)]


def prepare_matches(batch: Import, matches: Sequence[tuple[Row, Lookalike]]) -> list[PreparedRows]:
    """Return the statements which record that these rows are games that were here already."""
    statements = [
        row.terms.as_columns() | _make_statement(batch, Statement.Kind.MATCH, row, match.game_id)
        for row, match in matches
    ]
    return [prepare_dicts(Statement, statements)]


def _make_statement(batch: Import, kind: Statement.Kind, row: Row, game_id: int) -> dict[str, Any]:
    return {
        "game_id": game_id,
        "kind": kind.value,
        "by_id": batch.by_id,
        "at": batch.at,
        "batch_id": batch.pk,
        "key": row.identity,
    }


def must_accept(importer: Player | None, roster: Roster, terms: Terms, player: Player) -> bool:
    """Return whether the game waits for the player: it is against the importer, or predates their joining."""
    if not player.has_voice or (importer and importer.acts_for(player)):
        return False
    if importer and any(importer.acts_for(each) for each in terms.players):
        return True
    membership = roster.memberships.get(player.pk)
    return membership is None or not membership.covers(terms.played_at)
