"""Choosing who plays whom, as a maximum-weight matching. It uses no Django, so a benchmark can run it alone.

Players are the nodes of a graph, and allowed pairs are its edges. An edge's weight is the two players'
priority to get a game, less the cost of pairing them. Priority outweighs any cost: it decides who is left
over, and the costs decide the pairs among the rest.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import rustworkx
from numpy.typing import NDArray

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
    # Only entrants of the same group are paired.
    group: int = 0


def match_entrants(
    entrants: Sequence[Entrant], *, met: Mapping[Pair, Sequence[int]], forbidden: set[Pair], dice: Random
) -> list[tuple[int, int]]:
    """Return the pairs of ids, first mover first, in a random order that reveals nothing about strength.

    `met` gives, for each pair, how many days ago each of their recent games was. No pair in `forbidden` is
    made. `dice` is the source of all randomness.
    """
    strength = {each.id: each.strength + dice.gauss(0, _STRENGTH_NOISE) for each in entrants}
    ranks = {turn: rank for rank, turn in enumerate(sorted({each.turn for each in entrants}), 1)}
    priority = {
        each.id: ranks[each.turn] * _PRIORITY_STEP + dice.randrange(_PRIORITY_NOISE) for each in entrants
    }
    by_strength = sorted(entrants, key=lambda each: strength[each.id])
    pairs = []
    for group in sorted({each.group for each in entrants}):
        members = [each for each in by_strength if each.group == group]
        costs = _compute_costs(members, strength, met, forbidden)
        matched = _match_cheapest(costs, np.array([priority[each.id] for each in members]))
        pairs += [(members[one].id, members[other].id) for one, other in matched]

    # The player who has moved first less often moves first. Ties are drawn at random.
    balance = {each.id: (each.colour_balance, dice.random()) for each in entrants}
    boards = sorted((one, other) if balance[one] < balance[other] else (other, one) for one, other in pairs)
    dice.shuffle(boards)
    return boards


def _compute_costs(
    entrants: Sequence[Entrant],
    strength: Mapping[int, float],
    met: Mapping[Pair, Sequence[int]],
    forbidden: set[Pair],
) -> NDArray[np.float64]:
    """Return the cost of each pair, by their positions in `entrants`. It is infinite if they may not meet.

    A cost comes from the gap in strength, being due the same colour, and recent meetings.
    """
    strengths = np.array([strength[each.id] for each in entrants])
    costs: NDArray[np.float64] = np.minimum(abs(strengths[:, None] - strengths), _WIDEST_GAP) ** 2
    due = np.array([each.colour_balance for each in entrants])
    costs += (due[:, None] * due > 0) * _SAME_COLOUR_DUE * np.minimum(abs(due[:, None]), abs(due)) ** 2

    position = {each.id: index for index, each in enumerate(entrants)}
    for pair in met.keys() | forbidden:
        if pair <= position.keys():
            one, other = (position[each] for each in pair)
            costs[one, other] += np.inf if pair in forbidden else sum(map(_compute_meeting_cost, met[pair]))
            costs[other, one] = costs[one, other]
    np.fill_diagonal(costs, np.inf)
    return costs


def _compute_meeting_cost(days_ago: int) -> float:
    return _MET_LATELY * 0.5 ** (days_ago / _HALF_LIFE_DAYS) if days_ago else _MET_TONIGHT


def _match_cheapest(costs: NDArray[np.float64], priorities: NDArray[np.int64]) -> set[tuple[int, int]]:
    """Return the best matching, as pairs of positions. The players must be in order of strength."""
    positions = np.arange(len(costs))
    # Always consider the three neighbours in strength on each side, however far off. Otherwise each cluster
    # of odd size would leave a player over.
    considered = abs(positions[:, None] - positions) <= 3
    considered[positions[:, None], costs.argsort(kind="stable")[:, :_OPPONENTS_CONSIDERED]] = True
    pairs = _match_among(considered, costs, priorities)
    left_over = list(set(range(len(costs))).difference(*pairs))
    if len(left_over) > 1 and len(costs) > _OPPONENTS_CONSIDERED:
        # The reduced graph may have missed a pair, so try again with every edge of those left over.
        considered[left_over] = True
        pairs = _match_among(considered, costs, priorities)
    return pairs


def _match_among(
    considered: NDArray[np.bool_], costs: NDArray[np.float64], priorities: NDArray[np.int64]
) -> set[tuple[int, int]]:
    """Return the heaviest of the largest matchings that use only the `considered` pairs."""
    ones, others = np.nonzero(np.triu(considered | considered.T) & np.isfinite(costs))
    weights = priorities[ones] + priorities[others] - costs[ones, others].round().astype(np.int64)
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(len(costs)))
    graph.add_edges_from(list(zip(ones.tolist(), others.tolist(), weights.tolist(), strict=True)))
    return rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
