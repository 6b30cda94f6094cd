"""The rating as docs/rating.md words it, sharing no code with the product. It is slow and obvious."""

import math
from datetime import timedelta

SCALE, TAU = 173.7178, 0.75


def replay(games, levels):
    """`games` are (time, id, first, second, score). Gives (rating, RD, volatility, games) by player."""
    players, last_played, earlier = {}, {}, []
    for time, _id, first, second, score in sorted(games):
        recent = [t for t, pair in earlier if pair == {first, second} and time - t < timedelta(hours=12)]
        earlier.append((time, {first, second}))
        if len(recent) >= 3:
            continue
        before = {}
        for player in first, second:
            fresh = (levels[player], 250, 0.06, 0) if player in levels else (1500, 350, 0.06, 0)
            rating, rd, volatility, count = players.get(player, fresh)
            days = (time - last_played.get(player, time)) / timedelta(days=1)
            rd = min(350, math.sqrt(rd**2 + days * 0.21436 * (SCALE * volatility) ** 2))
            before[player], last_played[player] = (rating, rd, volatility, count), time
        players[first] = _update(before[first], before[second], score)
        players[second] = _update(before[second], before[first], 1 - score)
    return players


def _update(player, opponent, score):
    rating, rd, sigma, count = player
    mu, phi = (rating - 1500) / SCALE, rd / SCALE
    g = 1 / math.sqrt(1 + 3 * (opponent[1] / SCALE) ** 2 / math.pi**2)
    expected = 1 / (1 + math.exp(-g * (mu - (opponent[0] - 1500) / SCALE)))
    v = 1 / (g**2 * expected * (1 - expected))
    delta = v * g * (score - expected)

    def f(x):
        fit = math.exp(x) * (delta**2 - phi**2 - v - math.exp(x)) / (2 * (phi**2 + v + math.exp(x)) ** 2)
        return fit - (x - math.log(sigma**2)) / TAU**2

    low, high = math.log(sigma**2) - 2, math.log(sigma**2) + 2
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if f(middle) > 0 else (low, middle)
    new_phi = 1 / math.sqrt(1 / phi**2 + 1 / v)
    new_rating = 1500 + SCALE * (mu + new_phi**2 * g * (score - expected))
    new_rd = min(350, max(45, SCALE * new_phi))
    return round(new_rating, 3), round(new_rd, 3), round(min(0.1, math.exp(low / 2)), 7), count + 1
