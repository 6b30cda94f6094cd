import random

import pytest

from ratings.engine.constants import Constants
from ratings.engine.partial_replay import PartialReplay
from ratings.engine.replay import Replay
from ratings.engine.rules import Played, make_starting_standing
from ratings.engine.timestamps import DAY, HOUR

# As after a calibration, where a start depends on the level and on the time of the first game.
RULES = Constants(level_trust=0.6, newcomer_shift=-400, founding_days=5)


def rate(games, levels):
    return {game.game_id: (game, outcome) for game, outcome in Replay(RULES, levels).run(sorted(games))}


def replay_partially(ledger, levels, **change):
    def load(player, since):
        rows = [row for row in sorted(ledger.values()) if player in (row[0].first_id, row[0].second_id)]
        earlier = [after[game.second_id == player] for game, after in rows if after and game.at < since]
        base = earlier[-1] if earlier else make_starting_standing(RULES, levels.get(player))
        return base, [row for row in rows if row[0].at >= since]

    partial = PartialReplay(RULES, load, levels)
    partial.run(**change)
    return partial


@pytest.mark.parametrize("seed", range(20))
def test_any_batch_of_changes_ends_where_a_replay_does(seed):
    dice = random.Random(seed)
    people, hours = range(dice.choice([2, 3, 6])), dice.choice([14, 40, 400])
    games, levels, ledger = {}, {}, {}
    for _batch in range(40):
        ids = dice.sample([*range(-4, 0), *range(1, 40)], dice.choice([1, 1, 2, 8]))
        removed = [games.pop(each) for each in ids if each in games]
        added = [
            Played(
                DAY + dice.randrange(hours) * HOUR, each, *dice.sample(people, 2), dice.choice([0, 0.5, 1])
            )
            for each in ids
            if dice.random() < 0.7
        ]
        # Games with a negative id become rank resets.
        added = [
            g._replace(second_id=g.first_id, restart=dice.randrange(3000)) if g.game_id < 0 else g
            for g in added
        ]
        games |= {game.game_id: game for game in added}
        restarted = dice.sample(people, dice.random() < 0.1)
        levels |= {player: dice.randrange(800, 2000) for player in restarted}

        partial = replay_partially(ledger, levels, removed=removed, added=added, restarted=restarted)

        ledger = {each: row for each, row in ledger.items() if each not in ids}
        ledger |= {each: (row.game, row.outcome) for each, row in partial.changed.items()}
        replay = Replay(RULES, levels)
        assert ledger == {
            game.game_id: (game, outcome) for game, outcome in replay.run(sorted(games.values()))
        }
        for player, standing in partial.standings.items():
            assert standing == (
                replay.standings.get(player) or make_starting_standing(RULES, levels.get(player))
            )


def test_a_correction_reaches_only_those_downstream_of_it():
    pairs = [(1, 2), (3, 4), (2, 3), (5, 6), (4, 5)]
    games = [Played(n * DAY, n, *pair, 1) for n, pair in enumerate(pairs)]

    partial = replay_partially(
        rate(games, {}), {}, removed=games[:1], added=[games[0]._replace(score=0)], restarted=[]
    )

    assert set(partial.changed) == {0, 2}
    assert set(partial.standings) == {1, 2, 3}


def test_a_change_that_moves_no_rating_stops_at_once():
    games = [Played(n * DAY, n, 1, 2, 1) for n in range(50)]
    renamed = games[0]._replace(event="Winter Open")

    partial = replay_partially(rate(games, {}), {}, removed=games[:1], added=[renamed], restarted=[])

    assert set(partial.changed) == {0}
