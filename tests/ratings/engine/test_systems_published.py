"""Worked examples that others have published. Each test names its source."""

import pytest

from ratings.engine.systems import (
    chessmetrics,
    ecf,
    egf,
    elo_normal,
    fesa,
    fide,
    glicko,
    harkness,
    ingo,
    uschess,
)
from ratings.engine.systems.base import Result, linear_performance, logistic


def results(opponents, scores):
    return list(map(Result, opponents, scores))


def test_glicko_as_in_glickmans_paper():
    rating, deviation = glicko.rate_period(1500, 200, [(1400, 30, 1), (1550, 100, 0), (1700, 300, 0)])
    assert (round(rating), round(deviation, 1)) == (1464, 151.4)


def test_elos_two_curves():
    gaps = 50, 100, 200, 300, 400
    assert [round(elo_normal.expected_score(gap), 3) for gap in gaps] == [0.569, 0.637, 0.758, 0.853, 0.919]
    assert [round(logistic(gap), 2) for gap in (200, 400, -200)] == [0.76, 0.91, 0.24]


@pytest.mark.parametrize(
    ("rating", "k", "opponent", "score", "change"),
    [
        (1500, 40, 1500, 1, 20), (1500, 40, 1900, 1, 37), (1500, 40, 2900, 1, 37), (1500, 40, 1900, 0.5, 17),
        (1500, 40, 1600, 1, 26), (1500, 40, 1600, 0, -14), (2000, 40, 1000, 0, -37), (2800, 10, 1800, 1, 0),
    ],
)  # fmt: skip
def test_fide_changes_as_in_scalachess(rating, k, opponent, score, change):
    assert fide.change(rating, k, [Result(opponent, score)]) == change


def test_fide_performances_as_in_scalachess():
    scores = [1], [1, 0.5], [1, 0.5, 0.5], [0, 0.5]
    assert [fide.performance(results([1500] * len(each), each)) for each in scores] == [
        2300,
        1693,
        1625,
        1307,
    ]


def test_fides_regulations():
    assert fide.first_rating(results([1901, 1901, 1901, 1902, 1902], [1, 1, 1, 0, 0])) == 1922
    assert fide.first_rating(results([2500] * 5, [1] * 5)) == 2200
    assert fide.compressed(1500) == 1700
    assert [fide.category(each) for each in (2251, 2275, 2276, 2800, 2800.83)] == [1, 1, 2, 22, 23]
    assert fide.change(1500, 40, results([1500] * 20, [1] * 20)) == 350
    assert [fide.change(1500, 10, [Result(other, 0.5)]) for other in (1535, 1465)] == [1, -1]


def test_us_chess_as_in_its_approximating_formulas():
    assert uschess.new_rating(1500, 6, results([1400, 1550, 1650], [1, 0, 0.5])) == pytest.approx(
        1511.111, abs=1e-3
    )
    # By hand: 1500 is worth 16.568 games, so K is 38.895, and the bonus is all of the gain above 20.
    assert uschess.new_rating(1500, 40, results([1500] * 4, [1] * 4)) == pytest.approx(1635.58, abs=0.01)
    assert [uschess.floor_for(peak) for peak in (1941, 1399, 1400, 2700)] == [1700, 100, 1200, 2100]
    assert [round(uschess.from_fide(each)) for each in (1800, 2000, 2400)] == [1747, 2060, 2468]
    classes = {
        2400: "Senior Master",
        2399: "Master",
        2000: "Expert",
        1999: "Class A",
        1600: "Class B",
        99: "Class J",
    }
    assert {rating: uschess.class_of(rating) for rating in classes} == classes


def test_harkness_as_in_his_handbook_of_1967():
    assert round(harkness.performance(results([1850] * 11, [1, 1, 0.5] + [0] * 8))) == 1577


def test_ingo_and_the_rule_of_400_by_hand():
    assert ingo.new_number(100, 20, results([100] * 5, [1, 1, 1, 1, 0])) == pytest.approx(94)
    assert linear_performance(results([1400, 1600], [1, 0.5])) == 1700


def test_clarke_as_in_the_ecfs_slides_for_arbiters():
    table = {other: [ecf.points(150, other, score) for score in (1, 0.5, 0)] for other in (90, 130, 230)}
    assert table == {90: [160, 110, 60], 130: [180, 130, 80], 230: [240, 190, 140]}
    assert (ecf.points(160, 100, 1), ecf.points(100, 160, 0)) == (170, 90)


def test_chessmetrics_as_on_its_page_of_formulas():
    assert chessmetrics.performance(3, 5, 2400) == pytest.approx(2485)
    assert round(chessmetrics.performance(8, 12, 2733)) == 2875
    assert round(chessmetrics.rating(8, 12, 2733, 2300, 43)) == 2797


@pytest.mark.parametrize(
    ("rating", "opponent", "advantage", "score", "change"),
    [
        (2100, 2100, 0, 1, 9.306), (2100, 2100, 0, 0, -8.275), (2674.564, 2611.051, 0, 0, -4.108),
        (408, 100, 0, 1, 28.428), (408, 762, 350, 1, 40.84), (408, 142, -350, 0, -27.49),
        (408, 2512, 850, 0, 4.639), (1423, 1324, 50, 1, 15.361), (1423, 782, -650, 1, 20.478),
        (1423, 2104, 0, 0, 0.721), (2341, 2313, 0, 1, 5.618), (2341, 1488, -850, 0, -6.114),
        (2341, 2501, 250, 0, -8.476),
    ],
)  # fmt: skip
def test_egf_as_in_horaceho_ers_and_barcicki_gorcalculator(rating, opponent, advantage, score, change):
    assert egf.change(rating, opponent, score, advantage) == pytest.approx(change, abs=0.0011)


def test_fesas_rules():
    assert [fesa.k_for(each) for each in (719, 720, 1040, 1280, 1560, 1920, 2240)] == [
        40,
        36,
        32,
        28,
        24,
        20,
        16,
    ]
    assert fesa.change(1000, 1480, 1) == 108
    assert fesa.change(400, 1, 0) == -20
    assert fesa.performance(results([1500] * 4, [1, 1, 1, 0])) == pytest.approx(1690.85, abs=0.02)
