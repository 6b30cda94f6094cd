"""Change a rated history and replay only what the change reaches.

Work is taken in rating order from a heap. A game whose outcome changes queues each changed player's next
game; one that comes out as before queues nothing, and there the ripple stops. Since the order only moves
forward, a player's history is loaded once, from the first moment that it is needed.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from heapq import heappop, heappush
from operator import attrgetter

from ratings.engine.constants import Constants
from ratings.engine.repeat_cap import REPEAT_LIMIT, REPEAT_WINDOW
from ratings.engine.rules import Outcome, Played, Standing, make_starting_standing, rater

BEGINNING = -(2**62)

Place = tuple[int, int]
"""A place in the rating order: (time, game id)."""

Loader = Callable[[int, int], tuple[Standing, Iterable[tuple[Played, Outcome]]]]
"""Given a player and a time: their standing before it, and their stored games from it on."""


@dataclass(slots=True)
class Row:
    game: Played
    outcome: Outcome
    place: Place = field(init=False)

    def __post_init__(self) -> None:
        self.place = self.game.at, self.game.game_id

    def standing_of(self, player: int) -> Standing | None:
        return self.outcome[player != self.game.first_id] if self.outcome else None

    def involves(self, player: int) -> bool:
        return player in (self.game.first_id, self.game.second_id)


_place = attrgetter("place")


def _players(game: Played) -> tuple[int, ...]:
    return (game.first_id, game.second_id) if game.restart is None else (game.first_id,)


@dataclass(slots=True)
class _Timeline:
    player: int
    base: Standing
    rows: list[Row]

    def earlier(self, place: Place) -> Iterator[Row]:
        return (self.rows[i] for i in reversed(range(bisect_left(self.rows, place, key=_place))))

    def later(self, place: Place) -> Iterator[Row]:
        return (self.rows[i] for i in range(bisect_right(self.rows, place, key=_place), len(self.rows)))

    def latest_of(self, rows_newest_first: Iterable[Row]) -> Standing:
        return next(filter(None, (row.standing_of(self.player) for row in rows_newest_first)), self.base)


class PartialReplay:
    """After `run`, `changed` holds the rows to store and `standings` the players that were reached."""

    def __init__(self, constants: Constants, load: Loader, levels: Mapping[int, float | None]) -> None:
        """`levels` need hold a player only once they are loaded."""
        self.changed: dict[int, Row] = {}
        self._constants = constants
        self._play = rater(constants)
        self._load = load
        self._levels = levels
        self._rows: dict[int, Row] = {}
        self._removed: set[int] = set()
        self._added: defaultdict[int, list[Row]] = defaultdict(list)
        self._timelines: dict[int, _Timeline] = {}
        # An item with players is a disturbance of their history at that place; one without is a game to rate.
        self._heap: list[tuple[Place, tuple[int, ...]]] = []
        self._queued: set[int] = set()

    def run(self, *, removed: Iterable[Played], added: Iterable[Played], restarted: Iterable[int]) -> None:
        """A corrected game is both removed and added. `restarted` players have a new starting level."""
        for player in restarted:
            heappush(self._heap, ((BEGINNING, 0), (player,)))
        for game in removed:
            self._removed.add(game.game_id)
            heappush(self._heap, ((game.at, game.game_id), _players(game)))
        for game in added:
            row = self._rows[game.game_id] = self.changed[game.game_id] = Row(game, None)
            for player in _players(game):
                self._added[player].append(row)
            self._queue(row)
            heappush(self._heap, (row.place, _players(game)))

        while self._heap:
            place, players = heappop(self._heap)
            if players:
                self._disturb(place, players)
            else:
                self._rate(self._rows[place[1]])

    @property
    def standings(self) -> dict[int, Standing]:
        return {player: line.latest_of(reversed(line.rows)) for player, line in self._timelines.items()}

    def _disturb(self, place: Place, players: tuple[int, ...]) -> None:
        for player in players:
            self._queue_next_game(self._timeline(player, place), place)
        if len(players) == 2:
            # One meeting more or fewer re-decides which of the pair's next games are repeats.
            for row in self._timelines[players[0]].later(place):
                if row.game.at - place[0] >= REPEAT_WINDOW:
                    break
                if row.involves(players[1]):
                    self._queue(row)

    def _rate(self, row: Row) -> None:
        game, place = row.game, row.place
        first, second = self._timeline(game.first_id, place), self._timeline(game.second_id, place)
        stored = Row(game, row.outcome)
        row.outcome = None
        if game.restart is not None or not self._is_repeat(row, first):
            row.outcome = self._play(game, self._before(first, place), self._before(second, place))
        for line in first, second:
            if row.standing_of(line.player) != stored.standing_of(line.player):
                self.changed[game.game_id] = row
                self._queue_next_game(line, place)

    def _before(self, line: _Timeline, place: Place) -> Standing:
        standing = line.latest_of(line.earlier(place))
        if standing.games or standing.at:
            return standing
        # Where a player starts depends on when.
        return make_starting_standing(self._constants, self._levels.get(line.player), place[0])

    @staticmethod
    def _is_repeat(row: Row, first: _Timeline) -> bool:
        meetings = 0
        for earlier in first.earlier(row.place):
            if meetings == REPEAT_LIMIT or row.game.at - earlier.game.at >= REPEAT_WINDOW:
                break
            meetings += earlier.involves(row.game.second_id)
        return meetings == REPEAT_LIMIT

    def _queue_next_game(self, line: _Timeline, place: Place) -> None:
        # A change passes through repeats. An added row has no outcome yet, and passes it on in its own turn.
        for row in line.later(place):
            if row.outcome or row.game.game_id in self.changed:
                self._queue(row)
                return

    def _queue(self, row: Row) -> None:
        if row.game.game_id not in self._queued:
            self._queued.add(row.game.game_id)
            heappush(self._heap, (row.place, ()))

    def _timeline(self, player: int, place: Place) -> _Timeline:
        if player not in self._timelines:
            base, stored = self._load(player, place[0] - REPEAT_WINDOW)
            rows = [
                self._rows.setdefault(game.game_id, Row(game, outcome))
                for game, outcome in stored
                if game.game_id not in self._removed
            ]
            self._timelines[player] = _Timeline(player, base, sorted(rows + self._added[player], key=_place))
        return self._timelines[player]
