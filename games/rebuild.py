"""Runs the rebuild of a pool with this app's games, which `ratings.rebuild` cannot import itself."""

from functools import partial

from core.commands import Advance
from games.rating_inputs import stream_games_for_rating
from ratings import rebuild


def rebuild_pool(discipline: str, advance: Advance = lambda count: None) -> int:
    """Recompute the pool's ratings from its games, and return how many rows were rewritten."""
    return rebuild.rebuild_ledger(discipline, partial(stream_games_for_rating, discipline, advance))
