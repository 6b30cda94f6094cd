"""Glickman's Glicko-2 steps, on the paper's own scale (mu, phi, sigma)."""

from collections.abc import Callable
from math import exp, log, pi, sqrt

G_FACTOR = 3 / (pi * pi)
_TOLERANCE = 1e-6
_STEPS = (None,) * 1000
# Keeps the expected score off 0 and 1, where a game would hold no information to divide by.
WIDEST_LOG_ODDS = 27.0


def expected_score(lead: float, phi: float) -> float:
    log_odds = lead / sqrt(1 + G_FACTOR * phi * phi)
    return 1 / (1 + exp(-max(-WIDEST_LOG_ODDS, min(WIDEST_LOG_ODDS, log_odds))))


def evidence(lead: float, opponent_phi: float, score: float) -> tuple[float, float]:
    """One game's terms in the sums of steps 3 and 4: its information and its surprise."""
    g, expected = 1 / sqrt(1 + G_FACTOR * opponent_phi * opponent_phi), expected_score(lead, opponent_phi)
    return g * g * expected * (1 - expected), g * (score - expected)


def update(
    mu: float, phi: float, sigma: float, information: float, surprise: float, tau: float, periods: float = 0
) -> tuple[float, float, float]:
    """Steps 5 to 7. With no periods, step 6 is skipped: the caller has aged phi already."""
    sigma = volatility_search(tau)(sigma, phi * phi + 1 / information, surprise / information)
    phi = 1 / sqrt(1 / (phi * phi + periods * sigma * sigma) + information)
    return mu + phi * phi * surprise, phi, sigma


def volatility_search(tau: float) -> Callable[[float, float, float], float]:
    """Step 5: from sigma, phi² + v and delta to the new sigma, by the Illinois search from ln(sigma²).

    The paper's A and B are `kept` and `latest`. Its f is written out each time: calls would double the cost.
    """
    pull, shrunk, least_gap = 2.0 / (tau * tau), exp(-tau), -_TOLERANCE

    def search(sigma: float, spread: float, delta: float) -> float:
        squared, excess = sigma * sigma, delta * delta - spread
        total = spread + squared
        kept, f_kept = 0.0, squared * (excess - squared) / (total * total)
        if excess > 0.0:
            latest = log(excess / squared)
            f_latest = -latest * pull
        else:
            latest, e = -tau, squared * shrunk
            total = spread + e
            while (f_latest := e * (excess - e) / (total * total) - latest * pull) < 0.0:
                latest -= tau
                e = squared * exp(latest)
                total = spread + e

        for _ in _STEPS:
            gap = kept - latest
            if gap <= _TOLERANCE and gap >= least_gap:
                return sigma * exp(kept * 0.5)
            latest_was, latest = latest, kept + gap * f_kept / (f_latest - f_kept)
            e = squared * exp(latest)
            total = spread + e
            f_guess = e * (excess - e) / (total * total) - latest * pull
            if f_guess * f_latest <= 0.0:
                kept, f_kept = latest_was, f_latest
            else:
                f_kept *= 0.5
            f_latest = f_guess
        raise ArithmeticError(f"Volatility did not converge for {sigma=}, {spread=}, {delta=}")

    return search
