"""Predicting that a game will be a repeat, so that its players are warned before the ledger decides."""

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
    """A game's players and time. One that is not stored yet has an infinite `pk`, to sort last in a tie."""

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


def _find_repeats(meetings: Collection[_Meeting], *, confirmed: bool = False) -> list[_Meeting]:
    """Return the meetings that would be repeats. Undecided games count towards the cap unless `confirmed`."""
    if not meetings:
        return []
    players = {each for meeting in meetings for each in (meeting.first_id, meeting.second_id)}
    times = [meeting.played_at for meeting in meetings]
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
    """Return whether a game between these two at this time would be a repeat.

    Give `game_id` if the game is stored. With `confirmed`, only confirmed games count towards the cap.
    """
    meeting = _Meeting(one.pk, other.pk, discipline, at, game_id or inf)
    return bool(_find_repeats([meeting], confirmed=confirmed))


def find_likely_repeats(games: Iterable[Game]) -> set[int]:
    """Return the ids of the undecided games among these that would be repeats once confirmed."""
    meetings = [
        _Meeting(game.first_id, game.second_id, game.discipline, game.played_at, game.pk)
        for game in games
        if not (game.is_decided or game.friendly)
    ]
    return {int(each.pk) for each in _find_repeats(meetings)}
