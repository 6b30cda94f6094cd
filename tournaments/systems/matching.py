"""Pairing at the least cost, as a maximum-weight matching, for the systems that gacrux does not pair."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from random import Random

import rustworkx

from core.coded_errors import CodedError
from tournaments.systems.cards import Card
from tournaments.systems.colours import Colour, choose_colour, list_colours
from tournaments.systems.errors import ErrorCode
from tournaments.systems.sections import Pair, PairingRequest, Section
from tournaments.systems.settings import Settings

# Whole numbers from 0 up, the most important first. No total of later costs outweighs 1 of an earlier cost.
Costs = tuple[int, ...]
_LOT_RANGE = 2**16


def find_cheapest_pairs(costs: Mapping[Pair, Costs], *, lot: str) -> list[Pair]:
    """Return as many of these pairs as can be made together, at the least total cost.

    Between pairings of equal cost it draws lots, seeded by `lot`, so that the answer is repeatable.
    """
    dice = Random(lot)
    rows = [(*each, dice.randrange(_LOT_RANGE)) for each in costs.values()]
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    nodes = {id_: graph.add_node(id_) for id_ in dict.fromkeys(id_ for pair in costs for id_ in pair)}
    # Each row becomes one number, whose digits are its costs. The base of a digit is more than that cost can
    # add up to. At the systems' limits the number fits the 128 bits that rustworkx uses.
    totals = [0] * len(rows)
    for column in zip(*rows, strict=True):
        base = max(column) * (len(nodes) // 2) + 1
        totals = [total * base + cost for total, cost in zip(totals, column, strict=True)]
    ceiling = max(totals, default=0) + 1
    graph.add_edges_from(
        [(nodes[a], nodes[b], ceiling - total) for (a, b), total in zip(costs, totals, strict=True)]
    )
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    ends = ((graph[a], graph[b]) for a, b in matched)
    return sorted((a, b) if (a, b) in costs else (b, a) for a, b in ends)


def pair_in_order(
    section: Section[Settings],
    request: PairingRequest,
    order: Sequence[int],
    cards: Mapping[int, Card],
    *,
    is_rematch: Callable[[int, int], bool],
    count_byes: Callable[[Card], int],
    measure_costs: Callable[[int, int], Costs],
) -> list[Pair]:
    """Return pairs, with colours, for the entrants in `order`, who go from the top down. Raises CodedError.

    Avoiding rematches comes first, then the choice of the bye, and then `measure_costs(higher, lower)`. The
    bye goes to the lowest of those who have had the fewest, and a newcomer is the last of them to get it.
    """
    forbidden = {frozenset(pair) for pair in request.forbidden_pairs}
    costs: dict[Pair, Costs] = {}
    for higher, lower in combinations(order, 2):
        rematch = is_rematch(higher, lower)
        if frozenset((higher, lower)) not in forbidden and (request.allow_rematches or not rematch):
            costs[higher, lower] = (rematch, 0, *measure_costs(higher, lower))

    # In an odd field, the entrant who is paired with `nobody` has the bye.
    nobody = min(order) - 1
    if len(order) % 2 and costs:
        no_other_costs = (0,) * len(measure_costs(order[0], order[1]))
        bottom_up = reversed(order)
        queue = sorted(bottom_up, key=lambda id_: (count_byes(cards[id_]), _is_newcomer(cards[id_])))
        costs |= {(id_, nobody): (0, position, *no_other_costs) for position, id_ in enumerate(queue)}

    matched = find_cheapest_pairs(costs, lot=f"{section.lot} {request.round}")
    if 2 * len(matched) < len(order):
        raise CodedError(ErrorCode.NO_LEGAL_PAIRING, round=request.round)
    pairs = sorted((pair for pair in matched if nobody not in pair), key=lambda pair: order.index(pair[0]))
    return _allot_colours(section, pairs, cards)


def _is_newcomer(card: Card) -> bool:
    return not any(line.result.is_played for line in card)


def _allot_colours(
    section: Section[Settings], pairs: Sequence[Pair], cards: Mapping[int, Card]
) -> list[Pair]:
    """Return the pairs with the first mover first. Where neither has played, colours alternate by board."""
    default = Colour.FIRST if section.top_seed_moves_first else Colour.SECOND
    allotted = []
    for higher, lower in pairs:
        colour = choose_colour(list_colours(cards[higher]), list_colours(cards[lower]), default=default)
        allotted.append((higher, lower) if colour is Colour.FIRST else (lower, higher))
        default = default.opposite
    return allotted
