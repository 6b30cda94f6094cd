"""Made-up histories whose true strengths are known."""

import random
from datetime import UTC, datetime

from ratings.engine.evaluation import History
from ratings.engine.rules import Played
from ratings.engine.timestamps import DAY, from_micros, to_micros

BEGAN = to_micros(datetime(2021, 1, 5, 19, tzinfo=UTC))


def history(games, *, players=30, spread=250, advantage=0, exaggeration=None, seed=1):
    """Return a History of this many games, ten a week.

    With `exaggeration`, each player has a starting level that many times as far from 1500 as their strength.
    """
    rng = random.Random(seed)
    strengths = {player: rng.gauss(1500, spread) for player in range(1, players + 1)}
    played = []
    for n in range(games):
        first, second = rng.sample(sorted(strengths), 2)
        chance = 1 / (1 + 10 ** ((strengths[second] - strengths[first] - advantage) / 400))
        score = 0.5 if rng.random() < 0.05 else float(rng.random() < chance)
        played.append(Played(BEGAN + n // 10 * 7 * DAY, n + 1, first, second, score, event=str(n // 10)))
    levels = {each: round(1500 + exaggeration * (s - 1500)) for each, s in strengths.items() if exaggeration}
    return History(played, levels)


def as_csv(made):
    """Return a History's games as a results file."""
    results = {1: "1-0", 0.5: "1/2-1/2", 0: "0-1"}
    rows = (
        f"{from_micros(g.at).date()},P{g.first_id},P{g.second_id},{results[g.score]}\n" for g in made.games
    )
    return "played_at,first,second,result\n" + "".join(rows)


def levels_csv(made):
    """Return a History's starting levels as a levels file."""
    return "player,level\n" + "".join(f"P{player},{level}\n" for player, level in made.levels.items())
