"""FESA's Elo. In an event, a player's rating moves game by game against the opponents' final ratings."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from ratings.engine.constants import Constants
from ratings.engine.rules import Played, compute_first_edge
from ratings.engine.systems.base import Listed, Result, System, event_of, logistic

_K_BY_LOWEST_RATING = {2240: 16, 1920: 20, 1560: 24, 1280: 28, 1040: 32, 720: 36}
_WEAKEST_OPPONENT = 400
_GAMES_FOR_A_RATING = 9
_MAX_PASSES = 25


def k_for(rating: float) -> int:
    return next((k for lowest, k in _K_BY_LOWEST_RATING.items() if rating >= lowest), 40)


def change(rating: float, opponent: float, score: float) -> float:
    """Return the change from one game, with the bonus for an upset win."""
    opponent = max(opponent, _WEAKEST_OPPONENT)
    usual = score - logistic(rating - opponent)
    return k_for(rating) * (max(usual, (opponent - rating) / 160) if score == 1 else usual)


def performance(results: Sequence[Result]) -> float:
    """Return the rating that would expect these results. They must not be all wins or all losses."""
    opponents = [max(each.opponent, _WEAKEST_OPPONENT) for each in results]
    low, high, scored = min(opponents) - 2000, max(opponents) + 2000, sum(each.score for each in results)
    while high - low > 0.01:
        middle = (low + high) / 2
        is_too_low = sum(logistic(middle - opponent) for opponent in opponents) < scored
        low, high = (middle, high) if is_too_low else (low, middle)
    return (low + high) / 2


class _Meeting(NamedTuple):
    opponent: int
    edge: float
    score: float


class Fesa(System):
    def __init__(self, constants: Constants, levels: Mapping[int, float]) -> None:
        super().__init__(constants, levels)
        self._rated = set(levels)
        self._while_unrated: defaultdict[int, list[Result]] = defaultdict(list)

    def period_of(self, game: Played) -> Hashable:
        return event_of(game)

    def learn(self, period: list[Played]) -> None:
        meetings: defaultdict[int, list[_Meeting]] = defaultdict(list)
        for game in period:
            edge = compute_first_edge(
                self.constants, game, self.strength(game.first_id), self.strength(game.second_id)
            )
            meetings[game.first_id].append(_Meeting(game.second_id, edge, game.score))
            meetings[game.second_id].append(_Meeting(game.first_id, -edge, 1 - game.score))
        final = {player: self.strength(player) for player in meetings}

        def collect_results(player: int) -> list[Result]:
            return [Result(final[opponent] - edge, score) for opponent, edge, score in meetings[player]]

        # The final ratings depend on each other, so repeat until they stop moving.
        for _ in range(_MAX_PASSES):
            before = dict(final)
            for player in meetings:
                final[player] = self._rate_event(player, collect_results(player))
            if all(abs(final[player] - before[player]) < 0.05 for player in final):
                break
        for player in meetings:
            self.strengths[player] = round(final[player])
            self.games[player] += len(meetings[player])
            if player not in self._rated:
                self._while_unrated[player] += collect_results(player)
                if _is_enough_for_a_rating(self._while_unrated[player]):
                    self._rated.add(player)

    def listed(self, player: int) -> Listed:
        return Listed(self.strength(player), self.games[player], player not in self._rated)

    def _rate_event(self, player: int, results: list[Result]) -> float:
        if player not in self._rated:
            so_far = self._while_unrated[player] + results
            # An imaginary draw keeps a newcomer's number finite until they are rated.
            return performance(
                so_far if _is_enough_for_a_rating(so_far) else [*so_far, Result(self.level(player), 0.5)]
            )
        rating = self.strength(player)
        for opponent, score in results:
            rating += change(rating, opponent, score)
        return rating


def _is_enough_for_a_rating(results: list[Result]) -> bool:
    return len(results) >= _GAMES_FOR_A_RATING and 0 < sum(each.score for each in results) < len(results)


SYSTEM = Fesa
