from math import log10

import pytest

from ratings.engine import calibration, systems
from ratings.engine.constants import Constants
from ratings.engine.disciplines import DESCRIPTIONS
from ratings.engine.evaluation import Forecast, History, group_into_bands, make_forecast
from ratings.engine.rules import Played
from ratings.engine.timestamps import DAY
from tests.made_up import BEGAN, history

every_system = pytest.mark.parametrize("name", systems.LABELS)


def listed(name, games, levels=None, discipline="chess"):
    system = systems.make_system(name, Constants(discipline=discipline), levels or {})
    system.run(games)
    return {player: each.rating for player, each in system.ratings().items()}


def games(*rows, **more):
    """Each is a day, two players and a score."""
    return [
        Played(BEGAN + day * DAY, n, *rest, event=str(day), **more) for n, (day, *rest) in enumerate(rows, 1)
    ]


@every_system
def test_it_beats_a_coin_where_strengths_differ(name):
    assert make_forecast(name, Constants(), history(900)).log_loss().high < 0.66


@every_system
@pytest.mark.parametrize("cut", [150, 155, 159])
def test_a_prediction_knows_nothing_of_its_own_game_or_a_later_one(name, cut):
    real = history(200).games
    other = [*real[:cut], *(game._replace(score=1 - game.score) for game in real[cut:])]
    one, two = (systems.make_system(name, Constants(), {}).run(each, 0) for each in (real, other))
    assert one[: cut + 1] == two[: cut + 1]
    assert one[cut + 1 :] != two[cut + 1 :]


@every_system
@pytest.mark.parametrize("discipline", DESCRIPTIONS)
def test_absurd_levels_and_endless_wins_stay_finite(name, discipline):
    played = games(*((day // 3 * 40, 1 + day % 3, 4, 1) for day in range(150)))
    system = systems.make_system(name, Constants(discipline=discipline), {1: -900, 4: 9999})
    assert all(0 <= each <= 1 for each in system.run(played, 0))
    assert all(abs(each.rating) < 10**5 for each in system.ratings().values())


@every_system
def test_the_right_handicap_makes_an_even_game(name):
    go = DESCRIPTIONS["go"]
    system = systems.make_system(
        name, Constants(discipline="go"), {1: go.from_shown(1550), 2: go.from_shown(2000)}
    )
    assert system.expect(Played(0, 1, 1, 2, 1, True, "5", 0.5, 19)) == pytest.approx(0.5, abs=0.001)
    assert system.expect(Played(0, 1, 1, 2, 1, True, "", 6.5, 19)) < 0.25


def test_fide_rates_a_month_at_once_and_a_newcomer_after_five_games():
    levels = {1: 1500, 2: 1500}
    assert listed("fide", games((0, 1, 2, 1), (1, 1, 2, 1)), levels)[1] == 1540
    assert listed("fide", games((0, 1, 2, 1), (31, 1, 2, 1)), levels)[1] == 1538
    assert listed("fide", games(*[(0, 3, 2, 0.5)] * 5), {2: 2080})[3] == 2000


def test_an_event_ends_after_a_long_pause_though_its_name_returns():
    def at(days):
        return [each._replace(event="Open") for each in games((0, 1, 2, 1), (days, 1, 2, 1))]

    levels = {1: 2100, 2: 2100}
    assert listed("egf", at(7), levels)[1] == pytest.approx(2100 + 2 * 9.306, abs=0.01)
    assert listed("egf", at(365), levels)[1] < 2118.1


def test_zermelo_makes_each_expected_score_the_real_one():
    played = history(120, players=8).games
    rating = listed("zermelo", played)
    for player in rating:
        against = [(g.second_id, g.score) for g in played if g.first_id == player]
        against += [(g.first_id, 1 - g.score) for g in played if g.second_id == player]
        met = [(rating[other], score) for other, score in against] + [(1500, 1), (1500, 0)]
        assert sum(s - 1 / (1 + 10 ** ((r - rating[player]) / 400)) for r, s in met) == pytest.approx(
            0, abs=1e-4
        )


def test_edo_follows_a_change_of_form_that_zermelo_averages_away():
    played = games(*[(0, 1, 2, 0)] * 30, *[(365, 1, 2, 1)] * 30)
    edo, zermelo = listed("edo", played), listed("zermelo", played)
    assert zermelo[1] == pytest.approx(zermelo[2], abs=0.1)
    assert edo[1] - edo[2] > 400 * log10(2)


def test_chessmetrics_solves_both_players_together():
    # With d each side of 1500: 8d = 425 - 5d.
    assert listed("chessmetrics", games((0, 1, 2, 1)))[1] == pytest.approx(1500 + 425 / 13)


def test_clarke_forgets_games_after_three_years():
    levels = {1: 1825, 2: 1825, 3: 1825}
    assert listed("ecf", games((0, 1, 2, 1), (400, 1, 3, 0)), levels)[1] == pytest.approx((200 + 110) / 2)
    assert listed("ecf", games((0, 1, 2, 1), (1200, 1, 3, 0)), levels)[1] == pytest.approx(110)


def test_fesa_rates_against_final_ratings_and_enters_a_newcomer_at_their_performance():
    # Against 1488 and not 1500, the winner gains 13.3 and not 14.
    assert listed("fesa", games((0, 1, 2, 1)), {1: 1500, 2: 1500}, "shogi") == {1: 1513, 2: 1487}
    played = games(*[(0, 1, other, other % 2) for other in range(2, 12)])
    assert listed("fesa", played, dict.fromkeys(range(2, 12), 1800), "shogi")[1] == pytest.approx(1800, abs=1)


def test_the_scores_of_a_forecast_by_hand():
    made = Forecast([0.8, 0.5, 0.4, 0.9], [1, 0, 0.5, 0])
    assert made.log_loss().mean == pytest.approx((0.22314 + 0.69315 + 0.71356 + 2.30259) / 4, abs=1e-5)
    assert made.brier().mean == pytest.approx((0.04 + 0.25 + 0.01 + 0.81) / 4)
    assert made.called_right().mean == 0.5
    assert [(each.expected, each.scored.mean) for each in group_into_bands(made, 8, 2)] == [
        (0.55, 0.25),
        (pytest.approx(0.85), 0.5),
    ]


def test_calibration_finds_a_first_move_advantage_and_boastful_levels():
    made = history(3000, players=400, advantage=100, exaggeration=2.5)
    fitted = calibration.calibrate_constants(Constants(), made)
    assert 40 < fitted.first_move_advantage < 130
    assert 0.3 < fitted.level_trust < 0.65
    assert (
        make_forecast("glicko2", Constants(), made).behind(make_forecast("glicko2", fitted, made)).low > 0.02
    )


def test_calibration_never_sees_the_second_half():
    made = history(800, players=100, exaggeration=3)
    flipped = [*made.games[:400], *(game._replace(score=1 - game.score) for game in made.games[400:])]
    fitted = calibration.calibrate_constants(Constants(), made)
    assert (
        Constants() != fitted == calibration.calibrate_constants(Constants(), History(flipped, made.levels))
    )


@pytest.mark.parametrize("size", [1, 30, 200, 400])
@pytest.mark.parametrize("seed", range(4))
def test_a_short_history_does_no_harm(size, seed):
    made = history(size, seed=seed, spread=300)
    fitted = calibration.calibrate_constants(Constants(), made)
    assert (
        make_forecast("glicko2", fitted, made).behind(make_forecast("glicko2", Constants(), made)).mean
        <= 0.002
    )
