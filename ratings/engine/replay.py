"""Rate a whole history from its first game. This is the definition that the ledger must equal."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping

from ratings.engine.rules import (
    REPEAT_LIMIT,
    REPEAT_WINDOW,
    Constants,
    Outcome,
    Played,
    Standing,
    rater,
    start,
)


class Replay:
    def __init__(self, constants: Constants, levels: Mapping[int, float]) -> None:
        self.standings: dict[int, Standing] = {}
        self._constants = constants
        self._rate = rater(constants)
        self._levels = levels
        # Only the meetings of the last 12 hours are kept: in order, and counted by pair.
        self._recent: deque[tuple[int, int]] = deque()
        self._meetings: dict[int, int] = {}

    def standing(self, player: int, at: int) -> Standing:
        return self.standings.get(player) or start(self._constants, self._levels.get(player), at)

    def run(self, games_in_order: Iterable[Played]) -> Iterator[tuple[Played, Outcome]]:
        """It can be called again, with later games."""
        standings, rate, recent, meetings = self.standings, self._rate, self._recent, self._meetings
        for game in games_in_order:
            at, first, second = game[0], game[2], game[3]
            if game.restart is None:
                while recent and at - recent[0][0] >= REPEAT_WINDOW:
                    pair = recent.popleft()[1]
                    if (earlier := meetings.pop(pair)) > 1:
                        meetings[pair] = earlier - 1
                pair = first << 64 | second if first < second else second << 64 | first
                recent.append((at, pair))
                meetings[pair] = earlier = meetings.get(pair, 0) + 1
                if earlier > REPEAT_LIMIT:
                    yield game, None
                    continue
            standings[first], standings[second] = outcome = rate(
                game,
                standings.get(first) or self.standing(first, at),
                standings.get(second) or self.standing(second, at),
            )
            yield game, outcome
