from collections import Counter, defaultdict
from dataclasses import replace
from decimal import Decimal
from itertools import combinations

import pytest

from tests.tournaments.systems.fields import (
    KEIZER,
    MCMAHON,
    ROUND_ROBIN,
    SWISS,
    add_boards,
    get_rows,
    run_gacrux,
)
from tests.tournaments.systems.simulation import simulate
from tournaments.systems.mcmahon import McMahonSettings
from tournaments.systems.outcomes import Outcome
from tournaments.systems.round_robin import RoundRobinSettings
from tournaments.systems.settings import Scoring

PLAYED = (Outcome.FIRST_WON, Outcome.DRAW, Outcome.SECOND_WON)


def play(system, *arguments, **options):
    """Return the finished section, having checked that each round seats everybody once, with no warning."""
    *rounds, finished = simulate(system, *arguments, **options)
    for round_, section in enumerate(rounds, 1):
        boards = [board for board in section.boards if board.round == round_]
        expected = [entrant.id for entrant in section.entrants if entrant.is_in_round(round_)]
        assert sorted(id_ for board in boards for id_ in board.entrants) == expected
        assert sum(board.outcome is Outcome.PAIRING_BYE for board in boards) <= 1
        assert system.check_round(section, round_) == []
        assert len(system.rank(section)) == len(section.entrants)
    return finished


def list_rounds_of_games(section):
    rounds = defaultdict(list)
    for board in section.boards:
        if board.outcome in PLAYED:
            rounds[frozenset(board.entrants)].append(board.round)
    return rounds.values()


@pytest.mark.parametrize(
    ("size", "rounds", "seed", "scoring"),
    [
        (12, 5, 1, Scoring()),
        (21, 6, 2, Scoring(late_entry=Decimal("0.5"), requested_bye=Decimal(0))),
        (
            15,
            4,
            3,
            Scoring.from_json({"win": 3, "draw": 1, "forfeit_win": 3, "pairing_bye": 2, "requested_bye": 1}),
        ),
    ],
)
def test_gacrux_accepts_the_trf_of_a_swiss_and_gets_the_same_standings(size, rounds, seed, scoring, tmp_path):
    section = play(SWISS, size, rounds, seed, scoring=scoring, tiebreaks=list(SWISS.tiebreaks))
    assert run_gacrux("pairingchecker", section, tmp_path, "-c").endswith("Check: True\n")
    table = run_gacrux("tiebreakchecker", section, tmp_path, "-t", "PTS", *section.tiebreaks)
    assert [list(map(Decimal, line.split())) for line in table.splitlines()[1:]] == [
        [id_, row.place, row.points, *(value or 0 for value in row.tiebreaks.values())]
        for id_, row in sorted(get_rows(SWISS, section).items())
    ]


@pytest.mark.parametrize("seed", range(5))
def test_a_keizer_season_breaks_no_rule(seed):
    section = play(KEIZER, 24, 20, seed, away=0.3)
    assert all(b - a > 5 for rounds in list_rounds_of_games(section) for a, b in combinations(rounds, 2))
    games = [board for board in section.boards if board.outcome in PLAYED]
    balance = Counter(board.first for board in games)
    balance.subtract(board.second for board in games)
    assert max(map(abs, balance.values())) <= 2


@pytest.mark.parametrize("seed", range(5))
def test_a_mcmahon_breaks_no_rule(seed):
    section = play(MCMAHON, 25, 6, seed, settings=McMahonSettings(bar=30, floor=22, handicap_ceiling=seed))
    assert all(len(rounds) == 1 for rounds in list_rounds_of_games(section))
    byes = [board.first for board in section.boards if board.outcome is Outcome.PAIRING_BYE]
    assert len(byes) == len(set(byes))
    assert all(0 <= board.handicap <= seed for board in section.boards)


@pytest.mark.parametrize(("size", "cycles"), [(7, 1), (8, 1), (5, 2), (6, 2)])
def test_in_a_round_robin_each_pair_gets_its_games_whoever_comes_and_goes(size, cycles):
    rounds = (size - 1 + size % 2) * cycles
    *_, section = simulate(ROUND_ROBIN, size, rounds, seed=size, settings=RoundRobinSettings(cycles=cycles))
    section = add_boards(section, ROUND_ROBIN.pair_remaining_rounds(section))
    section = replace(section, rounds=section.rounds_paired)
    meetings = Counter(tuple(sorted(board.entrants)) for board in section.boards if board.second)
    assert meetings == dict.fromkeys(combinations(range(1, size + 3), 2), cycles)
    assert [ROUND_ROBIN.check_round(section, n) for n in range(1, section.rounds + 1)] == [
        []
    ] * section.rounds
