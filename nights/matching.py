"""Who plays whom: a maximum-weight matching. Plain Python, so that the benchmark can drive it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from heapq import nsmallest
from itertools import combinations
from random import Random

import networkx

Pair = frozenset[int]

# A cost is a squared rating gap: having met costs as much as a gap of that many points.
_MET_TONIGHT = 650**2
_MET_LATELY = 250**2
_HALF_LIFE_DAYS = 14
_SAME_COLOUR_DUE = 70**2
_WIDEST_GAP = 900
# Blurs strengths, so that the same room is not always paired the same way.
_BLUR = 20
# Among equals the lot decides who waits, or else it would always be the strongest or the weakest.
_LOT = 500**2
_TURN = 10**9
# Matching takes cubic time, so it sees only each player's likeliest opponents.
_OPPONENTS_CONSIDERED = 7


@dataclass(frozen=True)
class Entrant:
    id: int
    strength: float
    # Where someone has to wait, it is whoever has the lowest.
    turn: tuple[float, ...] = ()
    # How many more games they have lately played moving first than second.
    colour_balance: int = 0


def match_entrants(
    entrants: Sequence[Entrant], *, met: Mapping[Pair, Sequence[int]], forbidden: set[Pair], dice: Random
) -> list[tuple[int, int]]:
    """Pairs of ids, first mover first, in random order. `met` has how many days ago each pair played."""
    strength = {each.id: each.strength + dice.gauss(0, _BLUR) for each in entrants}
    costs: dict[int, dict[int, int]] = {each.id: {} for each in entrants}
    for one, other in combinations(entrants, 2):
        if (pair := frozenset((one.id, other.id))) not in forbidden:
            cost = _cost(strength[one.id] - strength[other.id], met.get(pair, ()), one, other)
            costs[one.id][other.id] = costs[other.id][one.id] = cost

    ranks = {turn: rank for rank, turn in enumerate(sorted({each.turn for each in entrants}), 1)}
    claim = {each.id: ranks[each.turn] * _TURN + dice.randrange(_LOT) for each in entrants}
    graph = networkx.Graph()

    def consider(player: int, opponents: Iterable[int]) -> None:
        for opponent in costs[player].keys() & set(opponents):
            graph.add_edge(player, opponent, weight=claim[player] + claim[opponent] - costs[player][opponent])

    in_order = sorted(strength, key=strength.__getitem__)
    for place, player in enumerate(in_order):
        consider(player, nsmallest(_OPPONENTS_CONSIDERED, costs[player], key=costs[player].__getitem__))
        # The next in strength, however far off, join groups that would otherwise each leave someone over.
        consider(player, in_order[place + 1 : place + 4])
    pairs = networkx.max_weight_matching(graph, maxcardinality=True)
    left_over = set(costs).difference(*pairs)
    if len(left_over) > 1 and len(entrants) > _OPPONENTS_CONSIDERED:
        for player in left_over:
            consider(player, in_order)
        pairs = networkx.max_weight_matching(graph, maxcardinality=True)

    balance = {each.id: (each.colour_balance, dice.random()) for each in entrants}
    boards = sorted((one, other) if balance[one] < balance[other] else (other, one) for one, other in pairs)
    dice.shuffle(boards)
    return boards


def _cost(gap: float, days_since_meetings: Sequence[int], one: Entrant, other: Entrant) -> int:
    cost = min(abs(gap), _WIDEST_GAP) ** 2
    for days in days_since_meetings:
        cost += _MET_LATELY * 0.5 ** (days / _HALF_LIFE_DAYS) if days else _MET_TONIGHT
    if one.colour_balance * other.colour_balance > 0:
        cost += _SAME_COLOUR_DUE * min(abs(one.colour_balance), abs(other.colour_balance)) ** 2
    return round(cost)
