"""FIDE's regulations of 2024: tables in place of a curve, and one change a month."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from math import ceil, copysign, floor

from ratings.engine.constants import Constants
from ratings.engine.rules import Played
from ratings.engine.systems.base import ByPeriod, Listed, Result, average_opponent, month_of, share_scored

# Table 8.1.2: the largest gap at which the favourite expects 0.50, 0.51 and so on to 0.99.
_GAPS = [
    3, 10, 17, 25, 32, 39, 46, 53, 61, 68, 76, 83, 91, 98, 106, 113, 121, 129, 137, 145, 153, 162, 170,
    179, 188, 197, 206, 215, 225, 235, 245, 256, 267, 278, 290, 302, 315, 328, 344, 357, 374, 391, 411,
    432, 456, 484, 517, 559, 619, 735,
]  # fmt: skip
# Table 8.1.1: the gap that a score of 50%, 51% and so on to 100% stands for.
_GAP_FOR_SCORE = [
    0, 7, 14, 21, 29, 36, 43, 50, 57, 65, 72, 80, 87, 95, 102, 110, 117, 125, 133, 141, 149, 158, 166,
    175, 184, 193, 202, 211, 220, 230, 240, 251, 262, 273, 284, 296, 309, 322, 336, 351, 366, 383, 401,
    422, 444, 470, 501, 538, 589, 677, 800,
]  # fmt: skip
_GAMES_FOR_A_RATING, _LOWEST = 5, 1400


def rounded(number: float) -> int:
    """Round halves away from zero. The inner rounding removes the error in a sum of hundredths."""
    return int(copysign(floor(round(abs(number), 6) + 0.5), number))


def expected_score(own: float, opponent: float) -> float:
    gap = rounded(abs(own - opponent))
    return 0.5 + copysign(bisect_left(_GAPS, min(gap, 400) if own < 2650 else gap) / 100, own - opponent)


def change(rating: float, k: int, results: Sequence[Result]) -> int:
    """Return the change from one month's results. K times the number of games is at most 700."""
    k = min(k, 700 // len(results))
    return rounded(k * sum(score - expected_score(rating, opponent) for opponent, score in results))


def performance(results: Sequence[Result]) -> int:
    above_half = rounded(100 * share_scored(results)) - 50
    return rounded(average_opponent(results) + copysign(_GAP_FOR_SCORE[abs(above_half)], above_half))


def first_rating(results: Sequence[Result]) -> int:
    """Return a newcomer's rating: their performance with two imaginary draws against 1800, up to 2200."""
    return min(2200, performance([*results, Result(1800, 0.5), Result(1800, 0.5)]))


def category(average: float) -> int:
    """Return the category of an event with this average rating. A result below 1 means none."""
    return ceil((rounded(average) - 2250) / 25)


def compressed(rating: float) -> float:
    """Return the rating after FIDE's one-off rise for those under 2000, in March 2024."""
    return rating + 0.4 * max(2000 - rating, 0)


class Fide(ByPeriod):
    def __init__(self, constants: Constants, levels: Mapping[int, float]) -> None:
        super().__init__(constants, levels)
        self._reached_2400: set[int] = set()
        self._while_unrated: defaultdict[int, list[Result]] = defaultdict(list)

    def period_of(self, game: Played) -> Hashable:
        return month_of(game)

    def chance(self, lead: float) -> float:
        return expected_score(0, -lead)

    def updated(self, player: int, results: list[Result], at: int) -> float:
        old = self.strength(player)
        if not self._is_rated(player):
            so_far = self._while_unrated[player]
            so_far += results
            return first_rating(so_far) if len(so_far) >= _GAMES_FOR_A_RATING else old
        if old >= 2400:
            self._reached_2400.add(player)
        k = 10 if player in self._reached_2400 else 40 if self.games[player] < 30 else 20
        return old + change(old, k, results)

    def listed(self, player: int) -> Listed:
        rating = self.strength(player)
        return Listed(rating, self.games[player], not self._is_rated(player) or rating < _LOWEST)

    def _is_rated(self, player: int) -> bool:
        return player in self.levels or self.games[player] >= _GAMES_FOR_A_RATING


SYSTEM = Fide
