"""The Harkness system: the average opponent, plus ten points for each per cent above half."""

from collections.abc import Hashable, Sequence

from ratings.engine.rules import Played
from ratings.engine.systems.base import ByPeriod, Result, event_of, linear_performance, straight_line

_POINTS_FOR_ALL = 1000
_TOPPED_UP_TO = 20


def performance(results: Sequence[Result]) -> float:
    return linear_performance(results, _POINTS_FOR_ALL)


class Harkness(ByPeriod):
    def period_of(self, game: Played) -> Hashable:
        return event_of(game)

    def chance(self, lead: float) -> float:
        return straight_line(lead, _POINTS_FOR_ALL)

    def updated(self, player: int, results: list[Result], at: int) -> float:
        # A night has too few games for a rating, so the old rating stands in for the missing ones.
        earlier_games = _TOPPED_UP_TO if player in self.levels else self.games[player]
        played = len(results)
        old_weight = min(earlier_games, max(_TOPPED_UP_TO - played, 0))
        return (played * performance(results) + old_weight * self.strength(player)) / (played + old_weight)


SYSTEM = Harkness
