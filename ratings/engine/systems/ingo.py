"""The Ingo system: the average opponent, less a point for each per cent above half. Lower is better."""

from collections.abc import Hashable, Sequence

from ratings.engine.rules import Played
from ratings.engine.systems.base import (
    ByPeriod,
    Listed,
    Result,
    average_opponent,
    event_of,
    share_scored,
    straight_line,
)

_ADULT_WEIGHT = 20


def from_elo(rating: float) -> float:
    return (2840 - rating) / 8


def to_elo(number: float) -> float:
    return 2840 - 8 * number


def new_number(old: float, weight: int, results: Sequence[Result]) -> float:
    """Return the number after one event. `old` and the opponents in `results` are Ingo numbers."""
    performance = average_opponent(results) - (100 * share_scored(results) - 50)
    return (len(results) * performance + weight * old) / (len(results) + weight)


class Ingo(ByPeriod):
    lower_is_better = True

    def period_of(self, game: Played) -> Hashable:
        return event_of(game)

    def chance(self, lead: float) -> float:
        return straight_line(lead, 800)

    def updated(self, player: int, results: list[Result], at: int) -> float:
        weight = _ADULT_WEIGHT if player in self.levels else min(self.games[player], _ADULT_WEIGHT)
        own_scale = [Result(from_elo(opponent), score) for opponent, score in results]
        return to_elo(new_number(from_elo(self.strength(player)), weight, own_scale))

    def listed(self, player: int) -> Listed:
        return Listed(from_elo(self.strength(player)), self.games[player])


SYSTEM = Ingo
