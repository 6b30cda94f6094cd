"""Elo on the logistic curve, one game at a time."""

from ratings.engine.systems.base import ByPeriod, Result

K = 20


class Elo(ByPeriod):
    def updated(self, player: int, results: list[Result], at: int) -> float:
        old = self.strength(player)
        return old + K * sum(score - self.chance(old - opponent) for opponent, score in results)


SYSTEM = Elo
