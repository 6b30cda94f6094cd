"""Made-up sections, and a quick way to play them."""

import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal

import pytest

from core.coded_errors import CodedError
from formats.writers.trf import write_tournament
from tournaments.systems import get_system
from tournaments.systems.outcomes import Outcome
from tournaments.systems.sections import Board, Entrant, PairingRequest, Section
from tournaments.systems.trf_rows import make_trf

SWISS, ROUND_ROBIN, KEIZER, MCMAHON = map(get_system, ["swiss", "round_robin", "keizer", "mcmahon"])
SIGNS = {
    ">": Outcome.FIRST_WON,
    "=": Outcome.DRAW,
    "<": Outcome.SECOND_WON,
    "+": Outcome.SECOND_FORFEITED,
    "-": Outcome.FIRST_FORFEITED,
    "?": Outcome.NO_RESULT,
    "P": Outcome.POSTPONED,
    "U": Outcome.PAIRING_BYE,
    "F": Outcome.FULL_POINT_BYE,
    "H": Outcome.REQUESTED_BYE,
    "Z": Outcome.ABSENCE,
    "C": Outcome.CLUB_DUTY,
}


def make_entrant(number, **fields):
    return Entrant(**{"id": number, "name": f"P{number:02}", "starting_number": number} | fields)


def make_section(system, size, *played, rounds=None, **fields):
    """Each of `played` is a round, such as "1>4 5=2 3+6 7U": a sign from SIGNS follows the first mover."""
    boards = []
    for round_, text in enumerate(played, 1):
        for word in text.split():
            sign = word.strip("0123456789")
            first, second = word.split(sign)
            boards.append(Board(round_, int(first), int(second) if second else None, SIGNS[sign]))
    fields = {"settings": system.settings_class(), "tiebreaks": system.default_tiebreaks} | fields
    return Section(
        entrants=[make_entrant(number) for number in range(1, size + 1)],
        boards=boards,
        rounds=rounds or system.count_rounds(size, fields["settings"]).most,
        **fields,
    )


def change_entrant(section, id_, **fields):
    entrants = [replace(each, **fields) if each.id == id_ else each for each in section.entrants]
    return replace(section, entrants=entrants)


def add_entrant(section, **fields):
    return replace(section, entrants=[*section.entrants, make_entrant(len(section.entrants) + 1, **fields)])


def add_boards(section, boards):
    return replace(section, boards=[*section.boards, *boards])


def pair_next(system, section, **request):
    return system.pair_round(section, PairingRequest(section.rounds_paired + 1, **request))


def list_pairs(boards):
    """A bye is (entrant, None)."""
    return {(board.first, board.second) for board in boards}


def list_meetings(boards):
    """The same, without the colours."""
    return {tuple(sorted(board.entrants)) for board in boards}


def let_seeds_win(boards):
    return [
        replace(board, outcome=Outcome.FIRST_WON if board.first < board.second else Outcome.SECOND_WON)
        if board.outcome is Outcome.NO_RESULT
        else board
        for board in boards
    ]


def play_next(system, section, **request):
    return add_boards(section, let_seeds_win(pair_next(system, section, **request)))


def get_rows(system, section):
    return {row.entrant: row for row in system.rank(section)}


def get_points(system, section):
    return {id_: row.points for id_, row in get_rows(system, section).items()}


def get_column(system, section, code):
    """In the order of the ids."""
    return [row.tiebreaks[code] for _, row in sorted(get_rows(system, section).items())]


def list_breaches(system, section, round_=None, **options):
    breaches = system.check_round(section, round_ or section.rounds_paired, **options)
    return [(each.message.code, *each.entrants) for each in breaches]


def decimals(text):
    return [Decimal(word) for word in text.split()]


@contextmanager
def refused(code, /, **values):
    with pytest.raises(CodedError) as caught:
        yield
    assert caught.value.code is code
    assert values.items() <= caught.value.message.values.items()
    assert "%" not in str(caught.value)


def write_trf(section):
    return write_tournament(replace(make_trf(section, SWISS.rank(section)), kind_code="FIDE_DUTCH"))


def run_gacrux(program, section, folder, *options):
    """Return what one of gacrux's own programs prints for the section's TRF."""
    path = folder / "section.trf"
    path.write_bytes(write_trf(section))
    command = [sys.executable, "-m", f"gacrux.{program}", "-i", path, "-dT", *options]
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout
