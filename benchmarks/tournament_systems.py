"""Times the pairing and the standings of made-up tournaments: python -m benchmarks.tournament_systems

Give a system, a number of entrants and a number of rounds to time only that.
"""

import os
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from random import Random
from statistics import median
from typing import TypeVar

from tournaments.systems import get_system
from tournaments.systems.outcomes import Outcome
from tournaments.systems.sections import Board, Entrant, PairingRequest, Section

T = TypeVar("T")
CASES = [
    ("swiss", 89, 9),
    ("swiss", 200, 9),
    ("swiss", 500, 9),
    ("swiss", 500, 15),
    ("swiss", 60, 30),
    ("mcmahon", 500, 9),
    ("keizer", 200, 60),
    ("round_robin", 30, 29),
]
ABSENT_SHARE, DRAWN_SHARE = 0.05, 0.15


def measure(work: Callable[[], T]) -> tuple[T, float]:
    """Return the work's result and its seconds of CPU time, including any process that it waited for."""
    before = sum(os.times()[:4])
    result = work()
    return result, sum(os.times()[:4]) - before


def finish(board: Board, ratings: dict[int, int], dice: Random) -> Board:
    if board.second is None:
        return board
    expected = 1 / (1 + 10 ** ((ratings[board.second] - ratings[board.first]) / 400))
    decisive = Outcome.FIRST_WON if dice.random() < expected else Outcome.SECOND_WON
    return replace(board, outcome=Outcome.DRAW if dice.random() < DRAWN_SHARE else decisive)


def time_tournament(name: str, size: int, rounds: int) -> None:
    system, dice = get_system(name), Random(1)
    ratings = {id_: 2400 - 1400 * id_ // size for id_ in range(size)}
    entrants = [
        Entrant(id=id_, name=str(id_), starting_number=id_, rating=rating, rank=rating // 40 - 25)
        for id_, rating in ratings.items()
    ]
    section = Section(
        entrants=entrants, rounds=rounds, settings=system.settings_class(), tiebreaks=system.default_tiebreaks
    )
    pairing = []
    for round_ in range(1, rounds + 1):
        absent = {id_ for id_ in ratings if dice.random() < ABSENT_SHARE}
        request = PairingRequest(round_, absent=absent, time_limit=3600)
        boards, seconds = measure(partial(system.pair_round, section, request))
        pairing.append(seconds)
        section = replace(
            section, boards=[*section.boards, *(finish(each, ratings, dice) for each in boards)]
        )
    _, ranking = measure(lambda: [system.rank(section) for _ in range(20)])
    print(
        f"{name}, {size} entrants, {rounds} rounds: pairing {median(pairing):.2f} s (median), "
        f"{max(pairing):.2f} s (slowest); standings {1000 * ranking / 20:.0f} ms",
        flush=True,
    )


if __name__ == "__main__":
    for case in [(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))] if sys.argv[1:] else CASES:
        time_tournament(*case)
