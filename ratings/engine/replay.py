"""Rate a whole history from its first game. This is the definition that the ledger must equal."""

from collections.abc import Iterable, Iterator, Mapping

from ratings.engine.constants import Constants
from ratings.engine.repeat_cap import REPEAT_LIMIT, REPEAT_WINDOW
from ratings.engine.rules import Outcome, Played, Standing, make_starting_standing, rater


class Replay:
    def __init__(self, constants: Constants, levels: Mapping[int, float]) -> None:
        self.standings: dict[int, Standing] = {}
        self._constants = constants
        self._rate = rater(constants)
        self._levels = levels
        # When each pair last met. These move to `_older` every 12 hours, and are forgotten 12 hours on.
        self._recent: dict[tuple[int, int], tuple[int, ...]] = {}
        self._older = self._recent
        self._moved_at = -(2**62)

    def standing(self, player: int, at: int) -> Standing:
        return self.standings.get(player) or make_starting_standing(
            self._constants, self._levels.get(player), at
        )

    def run(self, games_in_order: Iterable[Played]) -> Iterator[tuple[Played, Outcome]]:
        """It can be called again, with later games."""
        standings, rate = self.standings, self._rate
        for game in games_in_order:
            at, first, second = game.at, game.first_id, game.second_id
            if game.restart is None:
                if at - self._moved_at >= REPEAT_WINDOW:
                    self._older, self._recent, self._moved_at = self._recent, {}, at
                pair = (first, second) if first < second else (second, first)
                met = self._recent.get(pair) or self._older.get(pair)
                self._recent[pair] = (*met[1 - REPEAT_LIMIT :], at) if met else (at,)
                if met and len(met) == REPEAT_LIMIT and at - met[0] < REPEAT_WINDOW:
                    yield game, None
                    continue
            standings[first], standings[second] = outcome = rate(
                game,
                standings.get(first) or self.standing(first, at),
                standings.get(second) or self.standing(second, at),
            )
            yield game, outcome
