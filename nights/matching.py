"""Choosing who plays whom, as a maximum-weight matching. It uses no Django, so a benchmark can run it alone.

Players are the nodes of a graph, and allowed pairs are its edges. An edge's weight is the two players'
priority to get a game, less the cost of pairing them. Priority outweighs any cost: it decides who is left
over, and the costs decide the pairs among the rest.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from heapq import nsmallest
from itertools import combinations
from random import Random

import networkx

Pair = frozenset[int]

# Costs are squared rating gaps: having met tonight is as bad as a gap of 650 points.
_MET_TONIGHT = 650**2
_MET_LATELY = 250**2
_HALF_LIFE_DAYS = 14
_SAME_COLOUR_DUE = 70**2
_WIDEST_GAP = 900
# Random noise on each strength, in points, so that the same people are not always paired the same way.
_STRENGTH_NOISE = 20
# Random noise on each priority. Without it, the strongest or weakest of equals would always be left over.
_PRIORITY_NOISE = 500**2
# The weight of one step in the order of `Entrant.turn`. It is far above any cost.
_PRIORITY_STEP = 10**9
# Matching takes cubic time, so the graph starts with only this many of each player's cheapest pairs.
_OPPONENTS_CONSIDERED = 7


@dataclass(frozen=True)
class Entrant:
    """A player who is waiting to be paired."""

    id: int
    strength: float
    # The priority to get a game, compared as a tuple. If someone is left over, it is whoever has the lowest.
    turn: tuple[float, ...] = ()
    # How many more games they have lately played moving first than second.
    colour_balance: int = 0


def match_entrants(
    entrants: Sequence[Entrant], *, met: Mapping[Pair, Sequence[int]], forbidden: set[Pair], dice: Random
) -> list[tuple[int, int]]:
    """Return the pairs of ids, first mover first, in a random order that reveals nothing about strength.

    `met` gives, for each pair, how many days ago each of their recent games was. No pair in `forbidden` is
    made. `dice` is the source of all randomness.
    """
    strength = {each.id: each.strength + dice.gauss(0, _STRENGTH_NOISE) for each in entrants}
    costs: dict[int, dict[int, int]] = {each.id: {} for each in entrants}
    for one, other in combinations(entrants, 2):
        if (pair := frozenset((one.id, other.id))) not in forbidden:
            cost = _compute_cost(strength[one.id] - strength[other.id], met.get(pair, ()), one, other)
            costs[one.id][other.id] = costs[other.id][one.id] = cost

    ranks = {turn: rank for rank, turn in enumerate(sorted({each.turn for each in entrants}), 1)}
    priority = {
        each.id: ranks[each.turn] * _PRIORITY_STEP + dice.randrange(_PRIORITY_NOISE) for each in entrants
    }
    graph = networkx.Graph()

    def add_edges(player: int, opponents: Iterable[int]) -> None:
        for opponent in costs[player].keys() & set(opponents):
            graph.add_edge(
                player, opponent, weight=priority[player] + priority[opponent] - costs[player][opponent]
            )

    by_strength = sorted(strength, key=strength.__getitem__)
    for position, player in enumerate(by_strength):
        add_edges(player, nsmallest(_OPPONENTS_CONSIDERED, costs[player], key=costs[player].__getitem__))
        # Also link the next three in strength, however far off. Otherwise each cluster of odd size would
        # leave a player over.
        add_edges(player, by_strength[position + 1 : position + 4])
    pairs = networkx.max_weight_matching(graph, maxcardinality=True)
    left_over = set(costs).difference(*pairs)
    if len(left_over) > 1 and len(entrants) > _OPPONENTS_CONSIDERED:
        # The reduced graph may have missed a pair, so try again with every edge of those left over.
        for player in left_over:
            add_edges(player, by_strength)
        pairs = networkx.max_weight_matching(graph, maxcardinality=True)

    # The player who has moved first less often moves first. Ties are drawn at random.
    balance = {each.id: (each.colour_balance, dice.random()) for each in entrants}
    boards = sorted((one, other) if balance[one] < balance[other] else (other, one) for one, other in pairs)
    dice.shuffle(boards)
    return boards


def _compute_cost(gap: float, days_since_meetings: Sequence[int], one: Entrant, other: Entrant) -> int:
    """Return the cost of a pair: their gap in strength, recent meetings, and being due the same colour."""
    cost = min(abs(gap), _WIDEST_GAP) ** 2
    for days in days_since_meetings:
        cost += _MET_LATELY * 0.5 ** (days / _HALF_LIFE_DAYS) if days else _MET_TONIGHT
    if one.colour_balance * other.colour_balance > 0:
        cost += _SAME_COLOUR_DUE * min(abs(one.colour_balance), abs(other.colour_balance)) ** 2
    return round(cost)
