"""Clarke's grades, which the English Chess Federation used until 2020. The period here is a month."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from statistics import fmean

from ratings.engine.constants import Constants
from ratings.engine.rules import Played
from ratings.engine.systems.base import ByPeriod, Listed, Result, month_of
from ratings.engine.timestamps import DAY

_WIDEST_GAP, _TOPPED_UP_TO = 40, 30
_MAX_GAME_AGE = 1096 * DAY


def from_elo(rating: float) -> float:
    return (rating - 700) / 7.5


def to_elo(grade: float) -> float:
    return 7.5 * grade + 700


def points(grade: float, opponent: float, score: float) -> float:
    """Return the grade points that one game earns. A grade is the average of these."""
    return max(grade - _WIDEST_GAP, min(grade + _WIDEST_GAP, opponent)) + 100 * (score - 0.5)


class Clarke(ByPeriod):
    def __init__(self, constants: Constants, levels: Mapping[int, float]) -> None:
        super().__init__(constants, levels)
        # Each player's games as (time, points), oldest first.
        self._earned: defaultdict[int, list[tuple[int, float]]] = defaultdict(list)

    def period_of(self, game: Played) -> Hashable:
        return month_of(game)

    def chance(self, lead: float) -> float:
        # The system has no curve, so predict the score that would leave the grade unchanged.
        return 0.5 + max(-_WIDEST_GAP, min(_WIDEST_GAP, lead / 7.5)) / 100

    def updated(self, player: int, results: list[Result], at: int) -> float:
        grade = from_elo(self.strength(player))
        earned = [each for each in self._earned[player] if at - each[0] <= _MAX_GAME_AGE]
        earned += [(at, points(grade, from_elo(opponent), score)) for opponent, score in results]
        self._earned[player] = earned[-max(len(results), _TOPPED_UP_TO) :]
        return to_elo(fmean(each for _at, each in self._earned[player]))

    def listed(self, player: int) -> Listed:
        return Listed(from_elo(self.strength(player)), self.games[player])


SYSTEM = Clarke
