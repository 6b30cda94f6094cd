import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratings.engine.constants import Constants
from ratings.engine.replay import Replay
from ratings.engine.rules import Played, Standing, is_settled, make_starting_standing, rate_game
from ratings.engine.timestamps import DAY, HOUR

RULES = Constants()


def counts(hours, pairs=None):
    games = [Played(int(hour * HOUR), n, *(pairs[n] if pairs else (1, 2)), 1) for n, hour in enumerate(hours)]
    return [outcome is not None for _game, outcome in Replay(RULES, {}).run(games)]


def test_games_that_did_not_count_still_make_later_ones_repeats():
    assert counts([0, 1, 2, 3, 11, 12.5, 13.5]) == [True] * 3 + [False] * 4


def test_a_game_exactly_twelve_hours_later_counts():
    assert counts([0, 1, 2, 12]) == [True] * 4


def test_a_repeat_is_of_a_pair_whichever_has_white():
    assert counts([0] * 5, [(1, 2), (2, 1), (1, 3), (1, 2), (2, 1)]) == [True] * 4 + [False]


def test_a_level_starts_less_uncertain():
    assert make_starting_standing(RULES, None)[:3] == (1500, 350, 0.06)
    assert make_starting_standing(RULES, 800)[:3] == (800, 250, 0.06)


def test_the_first_move_is_worth_nothing_when_colours_are_unknown():
    game, fresh = Played(0, 1, 1, 2, 0.5, colours_known=False), make_starting_standing(RULES, None)
    assert rate_game(Constants(first_move_advantage=40), game, fresh, fresh)[0].rating == 1500


def test_the_question_mark_goes_under_110_and_returns_at_140():
    def after_a_game(deviation, settled):
        player = Standing(1500, deviation, 0.06, 20, settled, 1500, 0)
        return rate_game(RULES, Played(0, 1, 1, 2, 0.5), player, player)[0]

    assert not after_a_game(125, settled=False).settled
    assert after_a_game(125, settled=True).settled
    assert not after_a_game(141, settled=True).settled
    settled = after_a_game(100, settled=False)
    assert is_settled(RULES, settled, 400 * DAY)
    assert not is_settled(RULES, settled, 500 * DAY)


players = st.builds(
    lambda *state: Standing(*state, 5, False, 0, 0),
    st.floats(-1e4, 1e4),
    st.floats(45, 350),
    st.floats(0.01, 0.1),
)


@given(players, players, st.sampled_from([0, 0.5, 1]), st.integers(0, 9999))
def test_any_gap_stays_within_the_bounds(first, second, score, days):
    for after in rate_game(RULES, Played(days * DAY, 1, 1, 2, score), first, second):
        assert math.isfinite(after.rating)
        assert 45 <= after.deviation <= 350
        assert 0 < after.volatility <= 0.1
        assert after.rating == pytest.approx(round(after.rating, 3), abs=0)
