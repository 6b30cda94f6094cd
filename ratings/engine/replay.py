"""Rate a whole history from its first game. This is the definition that the ledger must equal."""

from collections.abc import Iterable, Iterator, Mapping

from ratings.engine.rules import (
    REPEAT_LIMIT,
    REPEAT_WINDOW,
    Constants,
    Outcome,
    Played,
    Standing,
    play,
    start,
)


class Replay:
    def __init__(self, constants: Constants, levels: Mapping[int, float]) -> None:
        self.standings: dict[int, Standing] = {}
        self._constants = constants
        self._levels = levels
        self._last_meetings: dict[tuple[int, int], tuple[int, ...]] = {}

    def run(self, games_in_order: Iterable[Played]) -> Iterator[tuple[Played, Outcome]]:
        for game in games_in_order:
            if game.restart is None and self._meet(game):
                yield game, None
                continue
            outcome = play(
                self._constants, game, self._standing(game.first_id), self._standing(game.second_id)
            )
            self.standings[game.first_id], self.standings[game.second_id] = outcome
            yield game, outcome

    def _standing(self, player: int) -> Standing:
        return self.standings.get(player) or start(self._constants, self._levels.get(player))

    def _meet(self, game: Played) -> bool:
        """Note that the pair met, and say whether it is a repeat."""
        pair = min(game.first_id, game.second_id), max(game.first_id, game.second_id)
        earlier = self._last_meetings.get(pair, ())
        self._last_meetings[pair] = (*earlier, game.at)[-REPEAT_LIMIT:]
        return len(earlier) == REPEAT_LIMIT and game.at - earlier[0] < REPEAT_WINDOW
