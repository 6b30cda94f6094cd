from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from math import ceil

import pytest

from tests.tournaments.systems.fields import (
    KEIZER,
    add_boards,
    add_entrant,
    change_entrant,
    decimals,
    get_points,
    get_rows,
    list_breaches,
    list_meetings,
    list_pairs,
    make_section,
    pair_next,
    play_next,
    refused,
)
from tests.tournaments.systems.simulation import simulate
from tournaments.systems.errors import ErrorCode, WarningCode
from tournaments.systems.keizer import KeizerSettings
from tournaments.systems.outcomes import Outcome
from tournaments.systems.sections import Board


def work_out_season(section):
    """Return the scores after each round, from the boards and the written rules alone."""
    half = Fraction(1, 2)
    of_opponent = {
        Outcome.FIRST_WON: (1, 0),
        Outcome.SECOND_FORFEITED: (1, 0),
        Outcome.DRAW: (half, half),
        Outcome.SECOND_WON: (0, 1),
        Outcome.FIRST_FORFEITED: (0, 1),
        Outcome.BOTH_FORFEITED: (0, 0),
    }
    of_own = {Outcome.PAIRING_BYE: Fraction(70, 100), Outcome.REQUESTED_BYE: Fraction(35, 100)}
    order, season = [], []
    for round_ in range(1, section.rounds + 1):
        order += [entrant.id for entrant in section.entrants if entrant.first_round == round_]
        bottom = max(1, ceil((len(order) - 1) / 2))
        value = {id_: bottom + len(order) - 1 - index for index, id_ in enumerate(order)}
        score = dict(value)
        for board in (board for board in section.boards if board.round <= round_):
            if board.second is None:
                score[board.first] += of_own.get(board.outcome, 0) * value[board.first]
            else:
                score[board.first] += of_opponent[board.outcome][0] * value[board.second]
                score[board.second] += of_opponent[board.outcome][1] * value[board.first]
        order.sort(key=score.get, reverse=True)
        season.append(score)
    return season


@pytest.mark.parametrize("seed", range(3))
def test_a_season_matches_one_worked_out_separately(seed):
    *_, section = simulate(KEIZER, 19, 25, seed, away=0.3)
    for round_, expected in enumerate(work_out_season(section), 1):
        rows = KEIZER.rank(section, after_round=round_)
        assert {row.entrant: Fraction(row.points) for row in rows if row.sum_lines} == expected
        assert all(sum(line.points for line in row.sum_lines) == row.points for row in rows)


def test_two_rounds_match_the_sums_on_paper():
    # The values start as 6, 5, 4, 3 and 2. Round 1 gives 6, 11, 5.5, 5 and 3.4, so the first two swap values.
    section = make_section(KEIZER, 5, "1<2 4=3 5U", "2>3 5>1 4H")
    assert [row.points for row in KEIZER.rank(section, after_round=1)] == decimals("11 6 5.5 5 3.4")
    assert [(row.entrant, str(row.points)) for row in KEIZER.rank(section)] == [
        (2, "15"),
        (5, "8.4"),
        (4, "6.05"),
        (3, "5.5"),
        (1, "5"),
    ]
    lines = [
        (line.round, line.opponent, line.value, line.percent) for line in KEIZER.rank(section)[2].sum_lines
    ]
    assert lines == [(None, None, 3, 100), (1, 3, 4, 50), (2, None, 3, 35)]


def test_the_shares_and_the_number_of_paid_absences_can_be_changed():
    settings = KeizerSettings(notified_absence_percent=50, club_duty_percent=80, paid_absences=2)
    section = make_section(KEIZER, 3, "1>2 3H", "1>2 3C", "1>2 3H", "1>2 3H", "1>2", settings=settings)
    assert [line.percent for line in get_rows(KEIZER, section)[3].sum_lines] == [100, 50, 80, 50, 0, 0]


def test_a_postponed_game_scores_nothing_but_is_paired_on_as_a_draw():
    section = make_section(KEIZER, 4, "1P2 4>3", "1?4 3?2")
    assert {row.entrant: row.points for row in KEIZER.rank(section, after_round=1)} == {
        1: 5,
        2: 4,
        3: 3,
        4: 5,
    }
    assert {each.entrant: each.score for each in KEIZER.explain_round(section, 2)}[2] == Decimal("6.5")


def test_neighbours_among_those_present_are_paired():
    boards = pair_next(KEIZER, make_section(KEIZER, 9), absent=[2, 5])
    assert list_pairs(boards) == {(1, 3), (6, 4), (7, 8), (9, None)}


def test_an_earlier_tournament_gives_the_first_order_before_the_seeds():
    section = change_entrant(
        change_entrant(make_section(KEIZER, 6), 6, previous_place=2), 3, previous_place=7
    )
    assert list_meetings(pair_next(KEIZER, section)) == {(3, 6), (1, 2), (4, 5)}


def test_a_rematch_waits_for_the_set_number_of_rounds():
    section = make_section(KEIZER, 4, "1>2", "3>4", settings=KeizerSettings(rematch_gap=2))
    with refused(ErrorCode.NO_LEGAL_PAIRING):
        pair_next(KEIZER, section, absent=[3, 4])
    anyway = pair_next(KEIZER, section, absent=[3, 4], allow_rematches=True)
    assert list_breaches(KEIZER, add_boards(section, anyway))[-1] == (WarningCode.REMATCH, 2, 1)
    later = add_boards(section, [Board(3, 4, 3, Outcome.DRAW)])
    assert list_pairs(pair_next(KEIZER, later, absent=[3, 4])) == {(2, 1)}


def test_two_who_must_have_the_same_colour_are_kept_apart():
    section = make_section(KEIZER, 4, "1>3 2>4", "1>4 2>3", settings=KeizerSettings(rematch_gap=0))
    assert {board.second for board in pair_next(KEIZER, section)} == {1, 2}


def test_everybody_has_a_bye_before_anybody_has_two():
    section = make_section(KEIZER, 7, settings=KeizerSettings(rematch_gap=1))
    for _ in range(14):
        section = play_next(KEIZER, section)
    byes = [board.first for board in section.boards if board.second is None]
    assert set(byes[:7]) == set(byes[7:]) == set(range(1, 8))


def test_a_late_entrant_joins_at_the_bottom_and_is_not_first_to_sit_out():
    before = make_section(KEIZER, 4, "1>2 4<3")
    section = add_entrant(before, first_round=2, starting_number=0)
    assert KEIZER.rank(section)[:4] == KEIZER.rank(before)
    boards = pair_next(KEIZER, section)
    assert boards[-1].entrants == (4,)
    assert get_rows(KEIZER, add_boards(section, boards))[5].sum_lines[0].value == 2


def test_a_correction_is_replayed_from_round_1():
    section = make_section(KEIZER, 4, "1>2 4<3", "3<1 2>4", rounds=2)
    corrected = replace(section, boards=[Board(1, 1, 2, Outcome.SECOND_WON), *section.boards[1:]])
    assert get_points(KEIZER, corrected) == work_out_season(corrected)[-1] != get_points(KEIZER, section)
