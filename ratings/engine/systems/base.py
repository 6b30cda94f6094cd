"""What a system does, and the bookkeeping that most of them share."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from ratings.engine.constants import Constants
from ratings.engine.rules import LONGEST_PAUSE_IN_AN_EVENT, Played, compute_first_edge
from ratings.engine.timestamps import from_micros

# A straight line would call some games certain, and one upset would then cost an infinite log loss.
_SUREST_ON_A_LINE = 0.95


class Listed(NamedTuple):
    """A line of a rating list, on the system's own scale."""

    rating: float
    games: int
    provisional: bool = False
    deviation: float | None = None
    volatility: float | None = None


class Result(NamedTuple):
    """A game from one side. The opponent's strength allows for any handicap."""

    opponent: float
    score: float


class System(ABC):
    """Levels and strengths are on Elo's scale, whichever scale the system lists its numbers on."""

    lower_is_better = False

    def __init__(self, constants: Constants, levels: Mapping[int, float]) -> None:
        self.constants, self.levels = constants, levels
        self.strengths: dict[int, float] = {}
        self.games: Counter[int] = Counter()

    def period_of(self, game: Played) -> Hashable:
        """The games of one period are learned together, after the last of them."""
        return game.game_id

    @abstractmethod
    def learn(self, period: list[Played]) -> None: ...

    def restart(self, reset: Played) -> None:
        """Most systems know nothing of rank resets."""
        return

    def expect(self, game: Played) -> float:
        """The first player's expected score."""
        first, second = self.strength(game.first_id), self.strength(game.second_id)
        return self.chance(first + compute_first_edge(self.constants, game, first, second) - second)

    def chance(self, lead: float) -> float:
        return logistic(lead)

    def ratings(self) -> dict[int, Listed]:
        return {player: self.listed(player) for player in self.games}

    def listed(self, player: int) -> Listed:
        return Listed(self.strength(player), self.games[player])

    def level(self, player: int) -> float:
        return self.levels.get(player, self.constants.start_rating)

    def strength(self, player: int) -> float:
        return self.strengths[player] if player in self.strengths else self.level(player)

    def run(self, games: Sequence[Played], predict_from: int | None = None) -> list[float]:
        """Learn a history in rating order. From that index on, predict each game before learning it."""
        predictions = []
        periods: defaultdict[Hashable, list[Played]] = defaultdict(list)
        for index, (game, (period, closes)) in enumerate(zip(games, self._periods(games), strict=True)):
            if game.restart is not None:
                self.restart(game)
                continue
            if predict_from is not None and index >= predict_from:
                predictions.append(self.expect(game))
            periods[period].append(game)
            if closes:
                self.learn(periods.pop(period))
        return predictions

    def _periods(self, games: Sequence[Played]) -> list[tuple[Hashable, bool]]:
        """Each game's period, and whether it is the last in it. It looks ahead at dates, not results."""
        found: list[tuple[Hashable, bool]] = []
        resumes_at: dict[Hashable, int] = {}
        for game in reversed(games):
            period = self.period_of(game) if game.restart is None else None
            found.append(
                (period, period not in resumes_at or resumes_at[period] - game.at > LONGEST_PAUSE_IN_AN_EVENT)
            )
            resumes_at[period] = game.at
        return found[::-1]


class ByPeriod(System):
    """Each player's new strength follows from their results against the strengths before the period."""

    @abstractmethod
    def updated(self, player: int, results: list[Result], at: int) -> float: ...

    def learn(self, period: list[Played]) -> None:
        results: defaultdict[int, list[Result]] = defaultdict(list)
        for game in period:
            first, second = self.strength(game.first_id), self.strength(game.second_id)
            edge = compute_first_edge(self.constants, game, first, second)
            results[game.first_id].append(Result(second - edge, game.score))
            results[game.second_id].append(Result(first + edge, 1 - game.score))
        for player, own in results.items():
            self.strengths[player] = self.updated(player, own, period[-1].at)
            self.games[player] += len(own)


def event_of(game: Played) -> Hashable:
    return game.castle_id, game.event


def month_of(game: Played) -> Hashable:
    moment = from_micros(game.at)
    return moment.year, moment.month


def logistic(lead: float) -> float:
    return 1 / (1 + float(10 ** min(-lead / 400, 300)))


def straight_line(lead: float, points_for_all: float) -> float:
    """For a system in which `points_for_all` lie between losing every game and winning every game."""
    return max(1 - _SUREST_ON_A_LINE, min(_SUREST_ON_A_LINE, 0.5 + lead / points_for_all))


def average_opponent(results: Sequence[Result]) -> float:
    return fmean(each.opponent for each in results)


def share_scored(results: Sequence[Result]) -> float:
    return fmean(each.score for each in results)


def linear_performance(results: Sequence[Result], points_for_all: float = 800) -> float:
    """By default, the average opponent plus 400 for each win and less 400 for each loss, per game."""
    return average_opponent(results) + points_for_all * (share_scored(results) - 0.5)
