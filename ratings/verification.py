"""The verification: compares a pool's stored ledger and ratings with a full replay.

`games.verification` supplies the games, records the result and runs this nightly.
"""

from collections.abc import Iterator
from heapq import merge
from itertools import groupby
from typing import NamedTuple

from core.consistent_reads import read_snapshot
from ratings import ledger
from ratings.engine.rules import Outcome, Played
from ratings.full_replay import FullReplay, GameSource, WrongRating
from ratings.models import OwedRebuild, Pool, get_constants


class WrongEntry(NamedTuple):
    """A ledger entry that differs from the replay. The side that lacks the game at that time is None."""

    game_id: int
    stored: tuple[Played, Outcome] | None
    replayed: tuple[Played, Outcome] | None


def find_first_difference(discipline: str, games: GameSource) -> WrongEntry | WrongRating | None:
    """Return the first stored entry or rating that differs from a replay, or None if all agree.

    A pool with a queued rebuild is not compared and also gives None, because all of it may be out of date.
    While the worker has a batch half-written, only the entries before that batch are compared.
    """
    # This creates the pool's row if it is missing, which the read-only snapshot could not do.
    get_constants(discipline)
    with read_snapshot():
        if OwedRebuild.objects.filter(discipline=discipline).exists():
            return None
        replay = FullReplay(discipline)
        until = Pool.objects.get(pk=discipline).half_written_from
        wrong = next(_find_wrong_entries(replay, games, until), None)
        return wrong or (next(replay.find_wrong_ratings(), None) if until is None else None)


def _find_wrong_entries(replay: FullReplay, games: GameSource, until: int | None) -> Iterator[WrongEntry]:
    """Walk the ledger and the replay side by side, so that neither has to fit in memory."""
    both = merge(
        ((row, "stored") for row in ledger.stream_pool(replay.discipline)),
        ((row, "replayed") for row in replay.rate_games(replay.stream_inputs(games))),
        key=_get_order_key,
    )
    for (at, game_id), group in groupby(both, key=_get_order_key):
        if until is not None and at >= until:
            return
        rows = {source: row for row, source in group}
        if rows.get("stored") != rows.get("replayed"):
            yield WrongEntry(game_id, rows.get("stored"), rows.get("replayed"))


def _get_order_key(item: tuple[tuple[Played, Outcome], str]) -> tuple[int, int]:
    (game, _outcome), _source = item
    return game.at, game.game_id
