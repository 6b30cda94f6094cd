"""Glickman's Glicko-2 steps, on the paper's own scale (mu, phi, sigma)."""

from math import exp, log, pi, sqrt

_THREE_OVER_PI_SQUARED = 3 / (pi * pi)
_TOLERANCE = 1e-6
_MOST_ITERATIONS = 1000
# Keeps the expected score off 0 and 1, where a game would hold no information to divide by.
_WIDEST_LOG_ODDS = 27.0


def evidence(lead: float, opponent_phi: float, score: float) -> tuple[float, float]:
    """One game's terms in the sums of steps 3 and 4: its information and its surprise."""
    g = 1 / sqrt(1 + _THREE_OVER_PI_SQUARED * opponent_phi * opponent_phi)
    log_odds = max(-_WIDEST_LOG_ODDS, min(_WIDEST_LOG_ODDS, g * lead))
    expected = 1 / (1 + exp(-log_odds))
    return g * g * expected * (1 - expected), g * (score - expected)


def update(
    mu: float, phi: float, sigma: float, information: float, surprise: float, tau: float, periods: float = 0
) -> tuple[float, float, float]:
    """Steps 5 to 7. With no periods, step 6 is skipped: the caller has aged phi already."""
    variance = 1 / information
    sigma = _new_volatility(phi, sigma, variance, variance * surprise, tau)
    phi = 1 / sqrt(1 / (phi * phi + periods * sigma * sigma) + information)
    return mu + phi * phi * surprise, phi, sigma


def _new_volatility(phi: float, sigma: float, variance: float, delta: float, tau: float) -> float:
    """Step 5: the Illinois search, with the paper's A and B as `kept` and `latest`."""
    start = log(sigma * sigma)
    spread = phi * phi + variance
    excess = delta * delta - spread
    tau_squared = tau * tau

    def f(x: float) -> float:
        e = exp(x)
        return e * (excess - e) / (2 * (spread + e) ** 2) - (x - start) / tau_squared

    kept, f_kept = start, f(start)
    latest = log(excess) if excess > 0 else start - tau
    f_latest = f(latest)
    while excess <= 0 and f_latest < 0:
        latest -= tau
        f_latest = f(latest)

    for _ in range(_MOST_ITERATIONS):
        if abs(latest - kept) <= _TOLERANCE:
            return exp(kept / 2)
        guess = kept + (kept - latest) * f_kept / (f_latest - f_kept)
        f_guess = f(guess)
        if f_guess * f_latest <= 0:
            kept, f_kept = latest, f_latest
        else:
            f_kept /= 2
        latest, f_latest = guess, f_guess
    raise ArithmeticError(f"Volatility did not converge for {phi=}, {sigma=}, {variance=}, {delta=}")
