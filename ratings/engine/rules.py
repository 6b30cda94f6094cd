"""What one game does to two players. Times are whole microseconds since 1970, UTC."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from math import copysign, exp, hypot, sqrt
from typing import NamedTuple

from ratings.engine.constants import Constants
from ratings.engine.disciplines import DESCRIPTIONS, Odds
from ratings.engine.glicko2 import G_FACTOR, WIDEST_LOG_ODDS, expected_score, volatility_search
from ratings.engine.timestamps import DAY

# A yearly tournament keeps its name.
LONGEST_PAUSE_IN_AN_EVENT = 60 * DAY
GAMES_FOR_A_NUMBER = 5
SETTLES_UNDER = 110
UNSETTLES_AT = 140

# Adding this and taking it off again rounds to a whole number, in a fifth of the time of round().
_ROUNDER = 1.5 * 2**52


class Played(NamedTuple):
    """A confirmed game for rating. Tuples sort in rating order: by time, then as entered.

    With `restart` it is a rank reset instead: its player is on both sides, and its id is below zero.
    """

    at: int
    game_id: int
    first_id: int
    second_id: int
    score: float
    colours_known: bool = True
    handicap: str = ""
    komi: float | None = None
    board_size: int | None = None
    castle_id: int = 0
    event: str = ""
    restart: float | None = None


def collect_player_ids(games: Iterable[Played]) -> set[int]:
    return {player for game in games for player in (game.first_id, game.second_id)}


class Standing(NamedTuple):
    """A player just after a counted game, played `at`, that they began on the rating `before`."""

    rating: float
    deviation: float
    volatility: float
    games: int
    settled: bool
    before: float
    at: int


Outcome = tuple[Standing, Standing] | None
"""The first and second player after a game, or None for a repeat."""


def make_starting_standing(constants: Constants, level: float | None, at: int | None = None) -> Standing:
    """Before a first game, played `at`."""
    if level is not None:
        rating = level + (constants.level_trust - 1) * (level - constants.level_centre)
        return Standing(rating, constants.level_deviation, constants.start_volatility, 0, False, rating, 0)
    days = 0 if at is None else (at - constants.founded_at) / DAY
    rating = constants.start_rating + constants.newcomer_shift * min(
        max(days / constants.founding_days, 0), 1
    )
    return Standing(rating, constants.start_deviation, constants.start_volatility, 0, False, rating, 0)


def age_deviation(constants: Constants, standing: Standing, at: int) -> float:
    if not standing.games or at <= standing.at:
        return standing.deviation
    periods = (at - standing.at) / DAY * constants.periods_per_day
    variance = standing.deviation**2 + periods * (constants.scale * standing.volatility) ** 2
    return min(sqrt(variance), constants.max_deviation)


def is_settled(constants: Constants, standing: Standing, at: int) -> bool:
    return standing.settled and age_deviation(constants, standing, at) < UNSETTLES_AT


def compute_first_edge(constants: Constants, game: Played, first: float, second: float) -> float:
    """In rating points: a handicap's worth or, without one, komi's worth plus the first move's."""
    if not game.colours_known:
        return 0
    odds = Odds(game.handicap, game.komi, game.board_size)
    worth = DESCRIPTIONS[constants.discipline].edge(odds, first, second, constants.handicap_table)
    return worth if game.handicap else worth + constants.first_move_advantage


def compute_win_chance(constants: Constants, lead: float) -> float:
    """Between two players whose strengths are known exactly."""
    return 1 / (1 + exp(min(-lead / constants.scale, 700)))


def predict_score(constants: Constants, game: Played, first: Standing, second: Standing) -> float:
    """The first player's expected score, allowing for the doubt about both."""
    lead = first.rating + compute_first_edge(constants, game, first.rating, second.rating) - second.rating
    doubt = hypot(age_deviation(constants, first, game.at), age_deviation(constants, second, game.at))
    return expected_score(lead / constants.scale, doubt / constants.scale)


def rate_game(
    constants: Constants, game: Played, first: Standing, second: Standing
) -> tuple[Standing, Standing]:
    return rater(constants)(game, first, second)


Rater = Callable[[Played, Standing, Standing], tuple[Standing, Standing]]


@lru_cache(maxsize=16)
def rater(constants: Constants) -> Rater:
    """`play`, for one pool. A replay spends its time here, so the constants are worked out once."""
    scale, advantage = constants.scale, float(constants.first_move_advantage)
    new_volatility = volatility_search(constants.tau)
    least_log_odds, settling = -WIDEST_LOG_ODDS, float(SETTLES_UNDER)
    per_point, growth = 1 / scale, constants.periods_per_day / DAY
    lowest, highest = float(constants.min_deviation), float(constants.max_deviation)
    most_volatile, widest, unsettling = constants.max_volatility, (highest / scale) ** 2, UNSETTLES_AT / scale
    unsettling *= unsettling
    has_odds = bool(DESCRIPTIONS[constants.discipline].handicaps)
    # Twice as fast as calling the class.
    new = tuple.__new__

    def after(old: Standing, own: float, other: float, lead: float, score: float, at: int) -> Standing:
        """`own` and `other` are the two aged variances, phi²."""
        before, _, volatility, games, was_settled, _, _ = old
        g = 1.0 / sqrt(1.0 + G_FACTOR * other)
        log_odds = g * lead
        if log_odds > WIDEST_LOG_ODDS or log_odds < least_log_odds:
            log_odds = copysign(WIDEST_LOG_ODDS, log_odds)
        expected = 1.0 / (1.0 + exp(-log_odds))
        variance, surprise = 1.0 / (g * g * expected * (1.0 - expected)), g * (score - expected)
        spread = own + variance
        volatility = new_volatility(volatility, spread, variance * surprise)
        narrowed = own * variance / spread
        deviation = sqrt(narrowed) * scale
        deviation = lowest if deviation < lowest else highest if deviation > highest else deviation
        # Rounding is part of the definition: it is what lets a correction's ripple die out.
        rating = ((before + narrowed * surprise * scale) * 1e3 + _ROUNDER - _ROUNDER) / 1e3
        deviation = (deviation * 1e3 + _ROUNDER - _ROUNDER) / 1e3
        volatility = (
            (volatility if volatility < most_volatile else most_volatile) * 1e7 + _ROUNDER - _ROUNDER
        ) / 1e7
        settled = deviation < settling or (was_settled and own < unsettling)
        return new(Standing, (rating, deviation, volatility, games + 1, settled, before, at))

    def rate(game: Played, first: Standing, second: Standing) -> tuple[Standing, Standing]:
        at, score = game.at, game.score
        if game.restart is not None:
            level = game.restart, constants.level_deviation, constants.start_volatility
            restarted = Standing(*level, first.games, False, first.rating, at)
            return restarted, restarted
        lead, one, volatility, games, _, _, last = first
        one *= per_point
        one *= one
        if games and at > last:
            one += (at - last) * growth * volatility * volatility
            one = one if one < widest else widest
        rating, other, volatility, games, _, _, last = second
        other *= per_point
        other *= other
        if games and at > last:
            other += (at - last) * growth * volatility * volatility
            other = other if other < widest else widest
        if has_odds:
            lead += compute_first_edge(constants, game, lead, rating)
        elif game.colours_known:
            lead += advantage
        lead = (lead - rating) * per_point
        return after(first, one, other, lead, score, at), after(second, other, one, -lead, 1.0 - score, at)

    return rate
