"""The base class of the systems that fit all games at once: Zermelo, Edo and Chessmetrics."""

from abc import abstractmethod
from collections.abc import Hashable, Mapping

import numpy as np
from numpy.typing import NDArray

from ratings.engine.constants import Constants
from ratings.engine.rules import Played, compute_first_edge
from ratings.engine.systems.base import Listed, System
from ratings.engine.timestamps import DAY

Numbers = NDArray[np.float64]
# A prediction uses the last fit until the history has grown by this share.
_REFIT_GROWTH = 0.002


class Table:
    """An append-only table of numbers, written by row and read by column."""

    def __init__(self, width: int) -> None:
        self._columns: Numbers = np.empty((width, 0))
        self._new_rows: list[tuple[float, ...]] = []

    def add(self, *row: float) -> None:
        self._new_rows.append(row)

    def columns(self) -> Numbers:
        if self._new_rows:
            self._columns, self._new_rows = np.hstack([self._columns, np.array(self._new_rows).T]), []
        return self._columns


class Refitted(System):
    """A system that collects games by the day, and fits them when a strength is needed."""

    def __init__(self, constants: Constants, levels: Mapping[int, float]) -> None:
        super().__init__(constants, levels)
        self._games_learned = self._games_fitted = 0

    @abstractmethod
    def add(self, game: Played, edge: float) -> None:
        """Record a game for the next fit. `edge` is the first player's."""

    @abstractmethod
    def fit(self) -> dict[int, float]:
        """Return every player's strength, fitted to all the games added."""

    def period_of(self, game: Played) -> Hashable:
        return game.at // DAY

    def learn(self, period: list[Played]) -> None:
        for game in period:
            first, second = self.level(game.first_id), self.level(game.second_id)
            self.add(game, compute_first_edge(self.constants, game, first, second))
            self.games.update((game.first_id, game.second_id))
        self._games_learned += len(period)

    def expect(self, game: Played) -> float:
        self._refit_if_grown(_REFIT_GROWTH)
        return super().expect(game)

    def ratings(self) -> dict[int, Listed]:
        self._refit_if_grown(0)
        return super().ratings()

    def _refit_if_grown(self, growth: float) -> None:
        if self._games_learned > self._games_fitted * (1 + growth):
            self.strengths, self._games_fitted = self.fit(), self._games_learned
