from functools import partial

from core.commands import Advance
from games.rating_inputs import stream_games_for_rating
from ratings import rebuild


def rebuild_pool(discipline: str, advance: Advance = lambda count: None) -> int:
    return rebuild.rebuild_ledger(discipline, partial(stream_games_for_rating, discipline, advance))
