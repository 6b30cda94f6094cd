"""Fits a pool's constants to the first half of its history. The second half is left to judge them.

The fit makes the log loss least, with a normal prior round each default. A constant keeps its default
unless the games speak clearly against it, which is what keeps a short history from doing harm.
"""

from collections.abc import Callable
from dataclasses import replace
from math import exp, log
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ratings.engine import systems
from ratings.engine.constants import Constants, reset_calibration
from ratings.engine.evaluation import Forecast, History
from ratings.engine.rules import collect_player_ids
from ratings.engine.systems.refitted import Numbers

FEWEST_GAMES = 200
# More would take minutes and move nothing.
_MOST_GAMES = 200_000
# How many standard errors from its default a constant has to be.
_CLEARLY = 2.5
_MOST_STEPS = 8
_NUDGE = 0.05


class _Knob(NamedTuple):
    """A constant to fit. Its position is in standard deviations of its prior, from the default."""

    name: str
    spread: float
    is_factor: bool = False
    lowest: float = -np.inf
    highest: float = np.inf

    def value(self, position: float) -> float:
        default: float = getattr(Constants(), self.name)
        return default * exp(self.spread * position) if self.is_factor else default + self.spread * position

    def position(self, value: float) -> float:
        default: float = getattr(Constants(), self.name)
        return (log(value / default) if self.is_factor else value - default) / self.spread

    def held(self, position: float) -> float:
        return max(self.position(self.lowest), min(self.position(self.highest), position))


_KNOBS = [
    _Knob("first_move_advantage", 25),
    _Knob("start_volatility", 0.7, True, 0.005, 0.1),
    _Knob("start_deviation", 0.4, True, 60, 350),
    _Knob("newcomer_shift", 300),
    _Knob("start_rating", 200),
    _Knob("level_deviation", 0.4, True, 60, 350),
    _Knob("level_trust", 0.25, False, 0, 1.5),
]
FITTED = [knob.name for knob in _KNOBS]


def calibrate_constants(constants: Constants, history: History) -> Constants:
    plain = reset_calibration(constants)
    if len(history.games) < FEWEST_GAMES:
        return plain
    games = history.games[: min(history.half, _MOST_GAMES)]
    players = collect_player_ids(games)
    levels = {player: level for player, level in history.levels.items() if player in players}
    centre = round(fmean(levels.values())) if levels else plain.level_centre
    base = replace(plain, level_centre=centre, founded_at=games[0].at)
    scores = History(games, levels).scores(0)

    def turned(positions: dict[_Knob, float]) -> Constants:
        values = {knob.name: float(f"{knob.value(at):.4g}") for knob, at in positions.items()}
        return replace(base, **values)  # type: ignore[arg-type]

    def predict(positions: dict[_Knob, float]) -> Forecast:
        return Forecast(systems.make_system(systems.LIVE, turned(positions), levels).run(games, 0), scores)

    # With no levels to stand beside, every start is as good as any other.
    positions = dict.fromkeys(_KNOBS if levels else _KNOBS[:4], 0.0)
    while positions:
        positions, errors = _fit(predict, positions)
        doubtful = min(positions, key=lambda knob: abs(positions[knob]) / errors[knob])
        if abs(positions[doubtful]) >= _CLEARLY * errors[doubtful]:
            # The nearer to that line a constant is, the further it is drawn back.
            positions = {
                knob: at * (1 - (_CLEARLY * errors[knob] / at) ** 2) for knob, at in positions.items()
            }
            break
        del positions[doubtful]
    # A pool's first games are unlike the rest, so the gain has to show in the later ones on their own.
    before, after = (Forecast(*(each[len(scores) // 2 :] for each in predict(at))) for at in ({}, positions))
    return turned(positions) if before.behind(after).low > 0 else plain


def _fit(
    predict: Callable[[dict[_Knob, float]], Forecast], positions: dict[_Knob, float]
) -> tuple[dict[_Knob, float], dict[_Knob, float]]:
    """Fisher scoring on the real engine. Gives the best positions and their standard errors."""

    def cost(forecast: Forecast, at: dict[_Knob, float]) -> float:
        return sum(forecast.losses()) + sum(each * each for each in at.values()) / 2

    now = predict(positions)
    for _ in range(_MOST_STEPS):
        expected = np.array(now.expected)
        nudged = (predict(positions | {knob: at - _NUDGE}) for knob, at in positions.items())
        slopes = np.array([(_log_odds(now) - _log_odds(each)) / _NUDGE for each in nudged])
        information = (slopes * expected * (1 - expected)) @ slopes.T + np.eye(len(positions))
        pull = slopes @ (np.array(now.scores) - expected) - np.array(list(positions.values()))
        # One that is pushed against its bound stays out of the step, which it would otherwise distort.
        free = np.array(
            [
                knob.held(at + 1e-6 * np.sign(by)) != at
                for (knob, at), by in zip(positions.items(), pull, strict=True)
            ]
        )
        step = np.zeros(len(positions))
        step[free] = np.linalg.solve(information[np.ix_(free, free)], pull[free])
        if step @ pull < 0.1:
            break
        for share in 1, 0.5, 0.2:
            tried = {
                knob: knob.held(at + share * by)
                for (knob, at), by in zip(positions.items(), step, strict=True)
            }
            if cost(then := predict(tried), tried) < cost(now, positions):
                positions, now = tried, then
                break
        else:
            break
    return positions, dict(zip(positions, np.sqrt(np.linalg.inv(information).diagonal()), strict=True))


def _log_odds(forecast: Forecast) -> Numbers:
    expected = np.array(forecast.expected)
    return np.asarray(np.log(expected / (1 - expected)))
