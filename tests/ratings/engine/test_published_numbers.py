"""Figures from Glickman's "Example of the Glicko-2 system" and from the tests of lichess-org/scalachess."""

import pytest

from ratings.engine import glicko2
from ratings.engine.constants import Constants
from ratings.engine.rules import Played, Standing, age_deviation, rate_game
from ratings.engine.timestamps import DAY

SCALE = 173.7178

# White, Black, and how closely the source gives the volatility.
NEWCOMERS = (1500, 350, 0.06), (1500, 350, 0.06), 1e-7
REGULARS = (1400, 79, 0.06), (1550, 110, 0.065), 1e-5
MISMATCH = (1200, 60, 0.053), (1850, 200, 0.062), 1e-6
SMALL, LARGE = 11.782457, 20.30966

LICHESS = [
    (NEWCOMERS, 1, 0, (1662.21, 290.2305, 0.0599993), (1337.79, 290.2305, 0.0599993)),
    (NEWCOMERS, 1, SMALL, (1658.56, 290.2538, 0.0599992), (1341.44, 290.2538, 0.0599992)),
    (NEWCOMERS, 1, LARGE, (1655.95, 290.2998, 0.0599992), (1344.05, 290.2998, 0.0599992)),
    (NEWCOMERS, 0, 0, (1337.79, 290.2305, 0.0599993), (1662.21, 290.2305, 0.0599993)),
    (NEWCOMERS, 0, SMALL, (1334.08, 290.2538, 0.0599993), (1665.92, 290.2538, 0.0599993)),
    (NEWCOMERS, 0, LARGE, (1331.37, 290.2998, 0.0599994), (1668.63, 290.2998, 0.0599994)),
    (NEWCOMERS, 0.5, 0, (1500.0, 290.2305, 0.0599977), (1500.0, 290.2305, 0.0599977)),
    (NEWCOMERS, 0.5, SMALL, (1496.32, 290.2538, 0.0599977), (1503.68, 290.2538, 0.0599977)),
    (NEWCOMERS, 0.5, LARGE, (1493.66, 290.2998, 0.0599977), (1506.34, 290.2998, 0.0599977)),
    (REGULARS, 1, 0, (1422.63, 77.4956, 0.06), (1506.32, 105.8706, 0.065)),
    (REGULARS, 1, SMALL, (1422.16, 77.4603, 0.06), (1507.28, 105.7716, 0.065)),
    (REGULARS, 1, LARGE, (1421.81, 77.4359, 0.06), (1507.98, 105.7032, 0.065)),
    (REGULARS, 0, 0, (1389.99, 77.4956, 0.06), (1568.9, 105.8706, 0.065)),
    (REGULARS, 0, SMALL, (1389.55, 77.4603, 0.06), (1569.75, 105.7716, 0.065)),
    (REGULARS, 0, LARGE, (1389.22, 77.4359, 0.06), (1570.37, 105.7032, 0.065)),
    (REGULARS, 0.5, 0, (1406.31, 77.4956, 0.06), (1537.61, 105.8706, 0.065)),
    (REGULARS, 0.5, SMALL, (1405.85, 77.4603, 0.06), (1538.51, 105.7716, 0.065)),
    (REGULARS, 0.5, LARGE, (1405.52, 77.4359, 0.06), (1539.17, 105.7032, 0.065)),
    (MISMATCH, 1, 0, (1216.73, 59.9006, 0.053013), (1635.99, 196.9873, 0.062028)),
    (MISMATCH, 1, SMALL, (1216.68, 59.8952, 0.053013), (1636.77, 196.7954, 0.062028)),
    (MISMATCH, 1, LARGE, (1216.65, 59.8912, 0.053013), (1637.36, 196.6495, 0.062028)),
    (MISMATCH, 0, 0, (1199.29, 59.9006, 0.052999), (1855.42, 196.9873, 0.061999)),
    (MISMATCH, 0, SMALL, (1199.25, 59.8952, 0.052999), (1855.77, 196.7954, 0.061999)),
    (MISMATCH, 0, LARGE, (1199.22, 59.8912, 0.052999), (1856.04, 196.6495, 0.061999)),
    (MISMATCH, 0.5, 0, (1208.01, 59.90056, 0.053002), (1745.71, 196.98729, 0.062006)),
    (MISMATCH, 0.5, SMALL, (1207.97, 59.8952, 0.053002), (1746.27, 196.7954, 0.062006)),
    (MISMATCH, 0.5, LARGE, (1207.94, 59.8912, 0.053002), (1746.7, 196.6495, 0.062006)),
]


def standing(rating, deviation, volatility):
    return Standing(rating, deviation, volatility, 9, False, rating, 0)


def test_glickmans_example():
    games = (1400, 30, 1), (1550, 100, 0), (1700, 300, 0)
    terms = [glicko2.evidence((1500 - rating) / SCALE, rd / SCALE, score) for rating, rd, score in games]
    information, surprise = map(sum, zip(*terms, strict=True))

    mu, phi, sigma = glicko2.update(0, 200 / SCALE, 0.06, information, surprise, tau=0.5, periods=1)

    assert (1 / information, surprise / information) == pytest.approx((1.7785, -0.4834), abs=0.001)
    assert 1500 + mu * SCALE == pytest.approx(1464.06, abs=0.02)
    assert phi * SCALE == pytest.approx(151.52, abs=0.01)
    assert sigma == pytest.approx(0.05999, abs=1e-5)


@pytest.mark.parametrize(("players", "score", "advantage", "white", "black"), LICHESS)
def test_lichess_cases(players, score, advantage, white, black):
    *before, volatility_within = players

    after = rate_game(
        Constants(first_move_advantage=advantage), Played(0, 1, 1, 2, score), *(standing(*p) for p in before)
    )

    # Each tolerance is the source's own, plus half of the step that Rookery rounds to.
    for got, (rating, deviation, volatility) in zip(after, (white, black), strict=True):
        assert got.rating == pytest.approx(rating, abs=0.005 + 0.0005)
        assert got.deviation == pytest.approx(deviation, abs=0.00005 + 0.0005)
        assert got.volatility == pytest.approx(volatility, abs=volatility_within + 5e-8)


def test_an_idle_year_takes_a_deviation_from_60_to_110():
    assert age_deviation(Constants(), standing(1500, 60, 0.06), 365 * DAY) == pytest.approx(110, abs=0.01)
