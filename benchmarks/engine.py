"""The engine's speed beside the Glicko-2 packages on PyPI, which apply none of its other rules."""

import time
from collections import defaultdict, deque
from collections.abc import Callable
from random import Random
from typing import Any

import pyglicko2
from elote import Glicko2Competitor
from glicko2.math.algorithm import update_rating

from ratings.engine.constants import Constants
from ratings.engine.replay import Replay
from ratings.engine.rules import Played
from ratings.engine.timestamps import HOUR

GAMES, PLAYERS = 20_000, 400


def rate_with_rookery(games: list[Played]) -> None:
    deque(Replay(Constants(), {}).run(games), maxlen=0)


def rate_with_glicko2_py(games: list[Played]) -> None:
    states: defaultdict[int, Any] = defaultdict(lambda: (0.0, 350 / 173.7178, 0.06))
    for game in games:
        one, other = states[game.first_id], states[game.second_id]
        states[game.first_id] = update_rating(*one, [(other[0], other[1], game.score)], tau=0.75)
        states[game.second_id] = update_rating(*other, [(one[0], one[1], 1 - game.score)], tau=0.75)


def rate_with_pyglicko2(games: list[Played]) -> None:
    players: defaultdict[int, Any] = defaultdict(pyglicko2.Player)
    for game in games:
        pyglicko2.update(players[game.first_id], players[game.second_id], pyglicko2.Outcome(game.score))


def rate_with_elote(games: list[Played]) -> None:
    players: defaultdict[int, Any] = defaultdict(Glicko2Competitor)
    for game in games:
        one, other = players[game.first_id], players[game.second_id]
        (one.beat if game.score else one.lost_to)(other)


def measure() -> dict[str, float]:
    """Return each package's games per second of CPU time, as the best of nine turns."""
    dice = Random(1)
    strengths = [dice.gauss(0, 1) for _ in range(PLAYERS)]
    pairs = (dice.sample(range(PLAYERS), 2) for _ in range(GAMES))
    games = [
        Played(n * HOUR // 2, n, one, other, float(dice.gauss(strengths[one] - strengths[other], 1.7) > 0))
        for n, (one, other) in enumerate(pairs)
    ]
    raters: dict[str, Callable[[list[Played]], None]] = {
        "Rookery": rate_with_rookery,
        "glicko2-py": rate_with_glicko2_py,
        "pyglicko2": rate_with_pyglicko2,
        "elote": rate_with_elote,
    }
    best = dict.fromkeys(raters, 0.0)
    for name in [*raters] * 9:
        began = time.process_time()
        raters[name](games)
        best[name] = max(best[name], GAMES / (time.process_time() - began))
    return best


if __name__ == "__main__":
    speeds = measure()
    for package, speed in speeds.items():
        print(f"{package}: {speed:,.0f} games a second, {speed / speeds['Rookery']:.2f} times Rookery's")
