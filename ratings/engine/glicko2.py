"""The formulas of Glickman's "Example of the Glicko-2 system", with the paper's step numbers.

Everything here is on the paper's scale: mu is a rating, phi a deviation and sigma a volatility. A `lead` is
a player's mu minus the opponent's. `rules` converts to and from rating points (steps 2 and 8).
"""

from collections.abc import Callable
from functools import partial
from math import exp, log, pi, sqrt

_EPSILON = 1e-6
_MAX_ITERATIONS = 1000
# Keeps the expected score off 0 and 1, where the variance v would be a division by zero.
_MAX_LOG_ODDS = 27.0


def g(phi: float) -> float:
    """Return g(phi) of step 3: the weight of a game against an opponent with this deviation."""
    return 1 / sqrt(1 + 3 * phi**2 / pi**2)


def expected_score(lead: float, phi: float) -> float:
    """Return E of step 3."""
    log_odds = max(-_MAX_LOG_ODDS, min(_MAX_LOG_ODDS, g(phi) * lead))
    return 1 / (1 + exp(-log_odds))


def evidence(lead: float, opponent_phi: float, score: float) -> tuple[float, float]:
    """Return one game's terms in the sums of steps 3 and 4, here called information and surprise.

    Summed over a rating period, information is 1 / v and surprise is delta / v.
    """
    weight = g(opponent_phi)
    expected = expected_score(lead, opponent_phi)
    return weight**2 * expected * (1 - expected), weight * (score - expected)


def update(
    mu: float, phi: float, sigma: float, information: float, surprise: float, tau: float, periods: float = 0
) -> tuple[float, float, float]:
    """Return the new mu, phi and sigma, from the sums of `evidence` over a rating period.

    The paper has `periods=1`. With 0, step 6 changes nothing, for a caller that has aged phi already.
    """
    v = 1 / information  # Step 3
    delta = v * surprise  # Step 4
    new_sigma = find_volatility(sigma, phi**2 + v, delta, tau)  # Step 5
    phi_star = age(phi, new_sigma, periods)  # Step 6
    new_phi = 1 / sqrt(1 / phi_star**2 + 1 / v)  # Step 7
    new_mu = mu + new_phi**2 * surprise
    return new_mu, new_phi, new_sigma


def age(phi: float, sigma: float, periods: float) -> float:
    """Return the deviation after this many rating periods (step 6). It holds in rating points too."""
    return sqrt(phi**2 + periods * sigma**2)


def find_volatility(sigma: float, spread: float, delta: float, tau: float) -> float:
    """Return the new sigma, by the Illinois algorithm of step 5. `spread` is phi² + v.

    Here x is measured from the paper's a = ln(sigma²), so the paper's e^x is sigma² e^x, and A starts at 0.
    This loses fewer digits, and stored volatilities depend on it.
    """

    def f(x: float) -> float:
        e_x = sigma**2 * exp(x)
        return e_x * (delta**2 - spread - e_x) / (2 * (spread + e_x) ** 2) - x / tau**2

    # Step 5.2: bracket the root between A and B.
    x_a = 0.0
    if delta**2 > spread:
        x_b = log((delta**2 - spread) / sigma**2)
    else:
        x_b = -tau
        while f(x_b) < 0:
            x_b -= tau

    # Steps 5.3 to 5.5: narrow the bracket.
    f_a, f_b = f(x_a), f(x_b)
    for _ in range(_MAX_ITERATIONS):
        if abs(x_b - x_a) <= _EPSILON:
            return sigma * exp(x_a / 2)
        x_c = x_a + (x_a - x_b) * f_a / (f_b - f_a)
        f_c = f(x_c)
        if f_c * f_b <= 0:
            x_a, f_a = x_b, f_b
        else:
            f_a /= 2
        x_b, f_b = x_c, f_c
    raise ArithmeticError(f"Volatility did not converge for {sigma=}, {spread=}, {delta=}")


def volatility_search(tau: float) -> Callable[[float, float, float], float]:
    """Return `find_volatility` for one tau. This is a released name, which the engine does not use."""
    return partial(find_volatility, tau=tau)
