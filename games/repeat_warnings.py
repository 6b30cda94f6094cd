from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from math import inf
from typing import NamedTuple

from accounts.models import Player
from games.models import PLAYED, Game, Status
from ratings.engine.repeat_cap import REPEAT_LIMIT, REPEAT_WINDOW

_REPEAT_WINDOW = timedelta(microseconds=REPEAT_WINDOW)


class _Meeting(NamedTuple):
    """Two players at a board. One that is not stored yet comes after those that are."""

    first_id: int
    second_id: int
    discipline: str
    played_at: datetime
    pk: float = inf

    def closely_follows(self, other: "_Meeting") -> bool:
        return (
            (other.played_at, other.pk) < (self.played_at, self.pk)
            and self.played_at - other.played_at < _REPEAT_WINDOW
            and self.discipline == other.discipline
        )


def _repeats_among(meetings: Collection[_Meeting], *, confirmed: bool = False) -> list[_Meeting]:
    """The warning before the ledger has its say. Unless told, it expects open games to be confirmed."""
    if not meetings:
        return []
    players, times = {each for meeting in meetings for each in meeting[:2]}, [m.played_at for m in meetings]
    nearby = Game.objects.filter(
        first__in=players,
        second__in=players,
        played_at__range=(min(times) - _REPEAT_WINDOW, max(times)),
        status__in=[Status.CONFIRMED] if confirmed else PLAYED,
        friendly=False,
        castle__is_suspended=False,
    )
    by_pair: defaultdict[frozenset[object], list[_Meeting]] = defaultdict(list)
    for other in map(_Meeting._make, nearby.values_list(*_Meeting._fields)):
        by_pair[frozenset(other[:2])].append(other)
    return [
        each
        for each in meetings
        if sum(map(each.closely_follows, by_pair[frozenset(each[:2])])) >= REPEAT_LIMIT
    ]


def would_repeat(
    one: Player,
    other: Player,
    discipline: str,
    at: datetime,
    game_id: int | None = None,
    *,
    confirmed: bool = False,
) -> bool:
    meeting = _Meeting(one.pk, other.pk, discipline, at, game_id or inf)
    return bool(_repeats_among([meeting], confirmed=confirmed))


def find_likely_repeats(games: Iterable[Game]) -> set[int]:
    """The ids of the open ones among these that would be repeats."""
    meetings = [
        _Meeting(game.first_id, game.second_id, game.discipline, game.played_at, game.pk)
        for game in games
        if not (game.is_decided or game.friendly)
    ]
    return {int(each.pk) for each in _repeats_among(meetings)}
