"""Jeff Sonas's Chessmetrics: padded performances over four years, with all players solved together."""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np
from scipy.sparse import coo_array, diags_array, eye_array
from scipy.sparse.linalg import lgmres

from ratings.engine.constants import Constants
from ratings.engine.rules import Played
from ratings.engine.systems.base import straight_line
from ratings.engine.systems.refitted import Numbers, Refitted, Table
from ratings.engine.timestamps import DAY

N = TypeVar("N", float, Numbers)
_POINTS_FOR_ALL = 850
_FADES_OVER = 1461 * DAY
# A game never fades to no weight, so that every player has an average opponent.
_MIN_WEIGHT = 1e-6


def performance(points: N, games: N, opponent: N) -> N:
    return opponent + _POINTS_FOR_ALL * (points / games - 0.5)


def rating(points: N, games: N, opponent: N, padding: N, lift: float) -> N:
    """Return the padded performance. Sonas's values for masters are a padding of 2300 and a lift of 43."""
    return (games * performance(points, games, opponent) + 4 * opponent + 3 * padding) / (games + 7) + lift


class Chessmetrics(Refitted):
    def __init__(self, constants: Constants, levels: Mapping[int, float]) -> None:
        super().__init__(constants, levels)
        self._index: dict[int, int] = {}
        # Each game from both sides: player, opponent, edge, score and time.
        self._sides = Table(5)

    def chance(self, lead: float) -> float:
        return straight_line(lead, _POINTS_FOR_ALL)

    def add(self, game: Played, edge: float) -> None:
        first, second = (
            self._index.setdefault(each, len(self._index)) for each in (game.first_id, game.second_id)
        )
        self._sides.add(first, second, edge, game.score, game.at)
        self._sides.add(second, first, -edge, 1 - game.score, game.at)

    def fit(self) -> dict[int, float]:
        own_column, other_column, edge, score, at = self._sides.columns()
        own, other = own_column.astype(np.intp), other_column.astype(np.intp)
        weight = np.maximum(1 - (at.max() - at) / _FADES_OVER, _MIN_WEIGHT)
        games, points, edges = (
            np.bincount(own, weight * each).astype(np.float64) for each in (1, score, edge)
        )
        padding = np.array([self.level(player) for player in self._index])
        # A rating is linear in the average opponent, so all of them together are one set of equations.
        constant = rating(points, games, -edges / games, padding, 0)
        slope = rating(points, games, 1 - edges / games, padding, 0) - constant
        through_opponents = diags_array(slope / games) @ coo_array((weight, (own, other))).tocsr()
        guess = np.array([self.strength(player) for player in self._index])
        solved, failure = lgmres(eye_array(len(games)) - through_opponents, constant, guess, rtol=1e-9)
        if failure:
            raise ArithmeticError("The ratings did not converge")
        return dict(zip(self._index, solved.tolist(), strict=True))


SYSTEM = Chessmetrics
