"""The European Go Federation's GoR, by the formulas of 2021. Ratings change only after an event."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from math import exp, log1p

from ratings.engine.constants import Constants
from ratings.engine.disciplines import DESCRIPTIONS, Odds
from ratings.engine.disciplines.go import Go
from ratings.engine.rules import Played, compute_first_edge
from ratings.engine.systems.base import System, event_of

_CEILING, _FLOOR = 3300, -900


def expected_score(rating: float, opponent: float, advantage: float = 0) -> float:
    """Return the expected score. A positive `advantage` is the player's, a negative one the opponent's."""
    own, other = rating + max(advantage, 0), opponent + max(-advantage, 0)
    return 1 / (1 + (max(_CEILING - own, 1) / max(_CEILING - other, 1)) ** 7)


def change(rating: float, opponent: float, score: float, advantage: float = 0, weight: float = 1) -> float:
    """Return the change in GoR from one game. `con` and `bonus` are the EGF's terms."""
    con = float(((_CEILING - rating) / 200) ** 1.6)
    bonus = log1p(exp((2300 - rating) / 80)) / 5
    return weight * (con * (score - expected_score(rating, opponent, advantage)) + bonus)


def _clamp_gor(rating: float) -> float:
    return max(_FLOOR, min(_CEILING - 1, rating))


class Egf(System):
    """Strengths here are GoR. In chess and shogi, the ratings are treated as if they were GoR."""

    def __init__(self, constants: Constants, levels: Mapping[int, float]) -> None:
        super().__init__(constants, levels)
        self._description = DESCRIPTIONS[constants.discipline]

    def period_of(self, game: Played) -> Hashable:
        return event_of(game)

    def level(self, player: int) -> float:
        return _clamp_gor(self._description.shown(super().level(player)))

    def restart(self, reset: Played) -> None:
        self.strengths[reset.first_id] = _clamp_gor(self._description.shown(reset.restart or 0))

    def expect(self, game: Played) -> float:
        return expected_score(
            self.strength(game.first_id), self.strength(game.second_id), self._compute_advantage(game)
        )

    def learn(self, period: list[Played]) -> None:
        changes: defaultdict[int, float] = defaultdict(float)
        for game in period:
            first, second = self.strength(game.first_id), self.strength(game.second_id)
            advantage = self._compute_advantage(game)
            changes[game.first_id] += change(first, second, game.score, advantage)
            changes[game.second_id] += change(second, first, 1 - game.score, -advantage)
            self.games.update((game.first_id, game.second_id))
        for player, total in changes.items():
            self.strengths[player] = _clamp_gor(self.strength(player) + total)

    def _compute_advantage(self, game: Played) -> float:
        if isinstance(self._description, Go) and game.colours_known:
            # Rounding to half a rank gives the EGF's 100 (h - 0.5) for h stones, and 0 for a usual komi.
            ranks = self._description.worth(Odds(game.handicap, game.komi, game.board_size), "")
            return 50 * round(2 * ranks)
        return compute_first_edge(
            self.constants, game, self.strength(game.first_id), self.strength(game.second_id)
        )


SYSTEM = Egf
