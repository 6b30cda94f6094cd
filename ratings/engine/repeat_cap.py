"""The repeat cap: a game does not count if its two players met three times in the 12 hours before it."""

from collections import OrderedDict
from collections.abc import Iterable

from ratings.engine.rules import Played
from ratings.engine.timestamps import HOUR

REPEAT_WINDOW = 12 * HOUR
REPEAT_LIMIT = 3


def is_repeat(game: Played, earlier_games: Iterable[Played]) -> bool:
    """Return whether the cap stops `game` from counting. A rank reset is never a repeat.

    `earlier_games` come newest first. They must include the pair's repeats, which count towards the limit
    too. Games of other pairs are ignored.
    """
    if game.restart is not None:
        return False
    meetings = 0
    for earlier in earlier_games:
        if not is_within_window(earlier.at, game.at):
            break
        if _get_pair(earlier) == _get_pair(game):
            meetings += 1
        if meetings == REPEAT_LIMIT:
            return True
    return False


def is_within_window(earlier: int, later: int) -> bool:
    return later - earlier < REPEAT_WINDOW


def _get_pair(game: Played) -> frozenset[int]:
    return frozenset((game.first_id, game.second_id))


class RecentMeetings:
    """Each pair's last few games, for `is_repeat`. Games must be added in rating order."""

    def __init__(self) -> None:
        # The pair that met longest ago comes first.
        self._games: OrderedDict[frozenset[int], list[Played]] = OrderedDict()

    def get_earlier_games(self, game: Played) -> list[Played]:
        """Return the last games between this game's two players, newest first."""
        return self._games.get(_get_pair(game), [])

    def add_game(self, game: Played) -> None:
        pair = _get_pair(game)
        self._games[pair] = [game, *self._games.pop(pair, [])][:REPEAT_LIMIT]
        # Forget the pairs that have left the window, so that memory does not grow with the history.
        while not is_within_window(self._get_oldest_time(), game.at):
            self._games.popitem(last=False)

    def _get_oldest_time(self) -> int:
        return next(iter(self._games.values()))[0].at
