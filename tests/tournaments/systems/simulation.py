"""Plays a seeded tournament with absences, late entries, withdrawals and forfeits."""

from dataclasses import replace
from random import Random

from tests.tournaments.systems.fields import add_boards, add_entrant, change_entrant, make_section, pair_next
from tournaments.systems.outcomes import Outcome
from tournaments.systems.sections import Board

CHANCES = {
    Outcome.FIRST_WON: 36,
    Outcome.SECOND_WON: 32,
    Outcome.DRAW: 16,
    Outcome.FIRST_FORFEITED: 6,
    Outcome.SECOND_FORFEITED: 6,
    Outcome.BOTH_FORFEITED: 4,
}


def simulate(system, size, rounds, seed, *, away=0.12, **fields):
    """Yield the section as each round is paired, and once more at the end.

    Somebody enters before each of rounds 2 and 4, and somebody withdraws before round 3.
    """
    dice = Random(seed)
    section = make_section(
        system, size, rounds=rounds, lot=seed, top_seed_moves_first=seed % 2 == 0, **fields
    )
    for id_ in range(1, size + 1):
        section = change_entrant(section, id_, rank=max(33 - id_ // 2, 0), rating=2300 - 5 * id_)
    for round_ in range(1, rounds + 1):
        if round_ in (2, 4):
            section = add_entrant(section, first_round=round_, rank=dice.randrange(20, 33), rating=1200)
        if round_ == 3:
            section = change_entrant(section, dice.randint(1, size), last_round=2)
        absences = [
            Board(round_, entrant.id, None, dice.choice([Outcome.REQUESTED_BYE, Outcome.ABSENCE]))
            for entrant in section.entrants
            if entrant.is_in_round(round_) and dice.random() < away
        ]
        section = add_boards(section, absences)
        boards = pair_next(system, section)
        yield add_boards(section, boards)
        section = add_boards(section, [finish(board, dice) for board in boards])
    yield section


def finish(board, dice):
    if board.outcome not in (Outcome.NO_RESULT, Outcome.POSTPONED):
        return board
    return replace(board, outcome=dice.choices(list(CHANCES), list(CHANCES.values()))[0])
