"""What one game does to two players. Times are whole microseconds since 1970, UTC."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from math import exp, sqrt
from typing import NamedTuple

from ratings.engine import glicko2
from ratings.engine.disciplines import DESCRIPTIONS, Odds

HOUR = 3_600_000_000
DAY = 24 * HOUR
REPEAT_WINDOW = 12 * HOUR
REPEAT_LIMIT = 3
GAMES_FOR_A_NUMBER = 5
SETTLES_UNDER = 110
UNSETTLES_AT = 140

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def to_micros(moment: datetime) -> int:
    return (moment - _EPOCH) // timedelta(microseconds=1)


def from_micros(micros: int) -> datetime:
    return _EPOCH + timedelta(microseconds=micros)


@dataclass(frozen=True, slots=True)
class Constants:
    """A new pool stores these defaults and keeps them, so that an upgrade never moves a rating."""

    start_rating: float = 1500
    start_deviation: float = 350
    level_deviation: float = 250
    start_volatility: float = 0.06
    tau: float = 0.75
    scale: float = 173.7178
    min_deviation: float = 45
    max_deviation: float = 350
    max_volatility: float = 0.1
    periods_per_day: float = 0.21436
    first_move_advantage: float = 0
    discipline: str = "chess"
    # Which of shogi's two tables says what a handicap is worth.
    handicap_table: str = "2002"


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


def start(constants: Constants, level: float | None) -> Standing:
    rating, deviation = (
        (constants.start_rating, constants.start_deviation)
        if level is None
        else (level, constants.level_deviation)
    )
    return Standing(rating, deviation, constants.start_volatility, 0, False, rating, 0)


def aged_deviation(constants: Constants, standing: Standing, at: int) -> float:
    if not standing.games or at <= standing.at:
        return standing.deviation
    periods = (at - standing.at) / DAY * constants.periods_per_day
    variance = standing.deviation**2 + periods * (constants.scale * standing.volatility) ** 2
    return min(sqrt(variance), constants.max_deviation)


def is_settled(constants: Constants, standing: Standing, at: int) -> bool:
    return standing.settled and aged_deviation(constants, standing, at) < UNSETTLES_AT


def first_edge(constants: Constants, game: Played, first: float, second: float) -> float:
    """In rating points: a handicap's worth or, without one, komi's worth plus the first move's."""
    if not game.colours_known:
        return 0
    odds = Odds(game.handicap, game.komi, game.board_size)
    worth = DESCRIPTIONS[constants.discipline].edge(odds, first, second, constants.handicap_table)
    return worth if game.handicap else worth + constants.first_move_advantage


def win_chance(constants: Constants, lead: float) -> float:
    """Between two players whose strengths are known exactly."""
    return 1 / (1 + exp(min(-lead / constants.scale, 700)))


def play(constants: Constants, game: Played, first: Standing, second: Standing) -> tuple[Standing, Standing]:
    if game.restart is not None:
        restarted = start(constants, game.restart)._replace(
            games=first.games, before=first.rating, at=game.at
        )
        return restarted, restarted
    lead = first.rating + first_edge(constants, game, first.rating, second.rating) - second.rating
    first_deviation = aged_deviation(constants, first, game.at)
    second_deviation = aged_deviation(constants, second, game.at)
    return (
        _after(constants, first, first_deviation, second_deviation, lead, game.score, game.at),
        _after(constants, second, second_deviation, first_deviation, -lead, 1 - game.score, game.at),
    )


def _after(
    constants: Constants,
    standing: Standing,
    deviation: float,
    opponent_deviation: float,
    lead: float,
    score: float,
    at: int,
) -> Standing:
    scale = constants.scale
    information, surprise = glicko2.evidence(lead / scale, opponent_deviation / scale, score)
    gain, phi, sigma = glicko2.update(
        0, deviation / scale, standing.volatility, information, surprise, constants.tau
    )
    # Rounding is part of the definition: it is what lets a correction's ripple die out.
    new_deviation = round(max(constants.min_deviation, min(constants.max_deviation, phi * scale)), 3)
    return Standing(
        round(standing.rating + gain * scale, 3),
        new_deviation,
        round(min(sigma, constants.max_volatility), 7),
        standing.games + 1,
        new_deviation < SETTLES_UNDER or (standing.settled and deviation < UNSETTLES_AT),
        standing.rating,
        at,
    )
