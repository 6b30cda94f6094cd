"""What the systems that fit all games at once have in common."""

from abc import abstractmethod
from collections.abc import Hashable, Mapping

import numpy as np
from numpy.typing import NDArray

from ratings.engine.constants import Constants
from ratings.engine.rules import Played, compute_first_edge
from ratings.engine.systems.base import Listed, System
from ratings.engine.timestamps import DAY

Numbers = NDArray[np.float64]
# A history has to grow by this share before a prediction is worth a new fit.
_WORTH_REFITTING = 0.002


class Table:
    """Rows of numbers that only grow, read as columns."""

    def __init__(self, width: int) -> None:
        self._settled: Numbers = np.empty((width, 0))
        self._new: list[tuple[float, ...]] = []

    def add(self, *row: float) -> None:
        self._new.append(row)

    def columns(self) -> Numbers:
        if self._new:
            self._settled, self._new = np.hstack([self._settled, np.array(self._new).T]), []
        return self._settled


class Refitted(System):
    def __init__(self, constants: Constants, levels: Mapping[int, float]) -> None:
        super().__init__(constants, levels)
        self._learned = self._fitted = 0

    @abstractmethod
    def add(self, game: Played, edge: float) -> None: ...

    @abstractmethod
    def fit(self) -> dict[int, float]:
        """Every player's strength, from all that has been added."""

    def period_of(self, game: Played) -> Hashable:
        return game.at // DAY

    def learn(self, period: list[Played]) -> None:
        for game in period:
            self.add(
                game,
                compute_first_edge(
                    self.constants, game, self.level(game.first_id), self.level(game.second_id)
                ),
            )
            self.games.update((game.first_id, game.second_id))
        self._learned += len(period)

    def expect(self, game: Played) -> float:
        self._refit(_WORTH_REFITTING)
        return super().expect(game)

    def ratings(self) -> dict[int, Listed]:
        self._refit(0)
        return super().ratings()

    def _refit(self, growth: float) -> None:
        if self._learned > self._fitted * (1 + growth):
            self.strengths, self._fitted = self.fit(), self._learned
