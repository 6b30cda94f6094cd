"""Zermelo's model, also known as Bradley-Terry: the strengths that make all the results likeliest."""

from collections.abc import Mapping
from math import log

import numpy as np
from scipy.sparse import coo_array, diags_array
from scipy.sparse.linalg import cg
from scipy.special import expit

from ratings.engine.constants import Constants
from ratings.engine.rules import Played
from ratings.engine.systems.refitted import Numbers, Refitted, Table

_POINTS_PER_LOG_ODDS = 400 / log(10)
_MAX_STEPS = 200
# The node of an imaginary opponent. Its strength is zero, and an edge makes it play at a player's level.
_ANCHOR = 0


class Zermelo(Refitted):
    """Each node has one strength to fit. Here a node is a player; in `Edo` it is one year of a player."""

    def __init__(self, constants: Constants, levels: Mapping[int, float]) -> None:
        super().__init__(constants, levels)
        self.nodes: dict[int, int] = {}
        self._guess = [0.0]
        # Columns: first node, second node, the first's edge, the first's share of the points, games.
        self.matches = Table(5)

    def node_of(self, player: int, at: int) -> int:
        """Return the player's node for a game at this time, adding one if needed."""
        if player not in self.nodes:
            # One imaginary win and one loss keep a perfect score finite.
            self.matches.add(self.new_node(player), _ANCHOR, -self.level(player), 0.5, 2)
        return self.nodes[player]

    def new_node(self, player: int) -> int:
        self.nodes[player] = len(self._guess)
        self._guess.append(self.strength(player) / _POINTS_PER_LOG_ODDS)
        return self.nodes[player]

    def add(self, game: Played, edge: float) -> None:
        first, second = self.node_of(game.first_id, game.at), self.node_of(game.second_id, game.at)
        self.matches.add(first, second, edge, game.score, 1)

    def fit(self) -> dict[int, float]:
        self._guess = _find_likeliest_strengths(self.matches.columns(), np.array(self._guess)).tolist()
        return {player: self._guess[node] * _POINTS_PER_LOG_ODDS for player, node in self.nodes.items()}


def _find_likeliest_strengths(matches: Numbers, guess: Numbers) -> Numbers:
    """Return each node's strength in log odds, by Newton's method from `guess`."""
    first, second, edge, share, games = matches
    rows, columns = np.tile(np.arange(len(games)), 2), np.concatenate([first, second]).astype(np.intp)
    signs = np.repeat([1.0, -1.0], len(games)) * (columns != _ANCHOR)
    sides = coo_array((signs, (rows, columns))).tocsr()

    def cost(strengths: Numbers) -> float:
        lead = sides @ strengths + edge / _POINTS_PER_LOG_ODDS
        return float(np.sum(games * (np.logaddexp(0, lead) - share * lead)))

    for _ in range(_MAX_STEPS):
        expected = expit(sides @ guess + edge / _POINTS_PER_LOG_ODDS)
        curvature = sides.T @ diags_array(games * expected * (1 - expected)) @ sides
        scaling = diags_array(1 / (curvature.diagonal() + 1e-9))
        step = cg(curvature, sides.T @ (games * (share - expected)), rtol=1e-3, M=scaling)[0]
        if np.abs(step).max() < 1e-4:
            return np.asarray(guess + step)
        step, before = step / max(1, np.abs(step).max() / 4), cost(guess)
        while cost(guess + step) > before + 1e-7:
            step /= 2
        guess = guess + step
    raise ArithmeticError("The strengths did not converge")


SYSTEM = Zermelo
