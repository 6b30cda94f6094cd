from collections import Counter
from dataclasses import replace
from itertools import combinations, permutations

import pytest

from tests.tournaments.systems.fields import (
    ROUND_ROBIN,
    add_boards,
    add_entrant,
    change_entrant,
    get_points,
    get_rows,
    let_seeds_win,
    list_breaches,
    list_meetings,
    list_pairs,
    make_section,
    pair_next,
    play_next,
    refused,
)
from tournaments.systems.errors import ErrorCode, WarningCode
from tournaments.systems.outcomes import Outcome
from tournaments.systems.round_robin import RoundRobinSettings, make_berger_table

TWICE = RoundRobinSettings(cycles=2)
# FIDE's Berger tables, from annex 1 of C.05.
PUBLISHED = {
    4: ["1-4 2-3", "4-3 1-2", "2-4 3-1"],
    6: ["1-6 2-5 3-4", "6-4 5-3 1-2", "2-6 3-1 4-5", "6-5 1-4 2-3", "3-6 4-2 5-1"],
    8: [
        "1-8 2-7 3-6 4-5",
        "8-5 6-4 7-3 1-2",
        "2-8 3-1 4-7 5-6",
        "8-6 7-5 1-4 2-3",
        "3-8 4-2 5-1 6-7",
        "8-7 1-6 2-5 3-4",
        "4-8 5-3 6-2 7-1",
    ],
    10: [
        "1-10 2-9 3-8 4-7 5-6",
        "10-6 7-5 8-4 9-3 1-2",
        "2-10 3-1 4-9 5-8 6-7",
        "10-7 8-6 9-5 1-4 2-3",
        "3-10 4-2 5-1 6-9 7-8",
        "10-8 9-7 1-6 2-5 3-4",
        "4-10 5-3 6-2 7-1 8-9",
        "10-9 1-8 2-7 3-6 4-5",
        "5-10 6-4 7-3 8-2 9-1",
    ],
}


def finish(section):
    return add_boards(section, let_seeds_win(ROUND_ROBIN.pair_remaining_rounds(section)))


def count_meetings(section):
    return Counter(tuple(sorted(board.entrants)) for board in section.boards if board.second)


@pytest.mark.parametrize("size", range(3, 11))
def test_the_table_is_the_published_one(size):
    rounds = [
        [tuple(map(int, pair.split("-"))) for pair in row.split()] for row in PUBLISHED[size + size % 2]
    ]
    assert make_berger_table(size) == [[pair for pair in row if max(pair) <= size] for row in rounds]


@pytest.mark.parametrize("cycles", [1, 2])
@pytest.mark.parametrize("size", [2, 3, 4, 5, 6, 9, 12, 15])
def test_the_rounds_follow_the_table(size, cycles):
    section = finish(make_section(ROUND_ROBIN, size, settings=RoundRobinSettings(cycles=cycles)))
    made = [
        list_pairs(board for board in section.boards if board.round == round_ and board.second)
        for round_ in range(1, section.rounds_paired + 1)
    ]
    assert made == [set(pairs) for pairs in make_berger_table(size, cycles)]
    assert len(made) == section.rounds


@pytest.mark.parametrize("size", range(4, 15))
def test_twice_round_gives_each_pair_both_colours_and_nobody_three_running(size):
    games = [pair for pairs in make_berger_table(size, 2) for pair in pairs]
    assert sorted(games) == list(permutations(range(1, size + 1), 2))
    for number in range(1, size + 1):
        colours = "".join("wb"[pair.index(number)] for pair in games if number in pair)
        assert "www" not in colours
        assert "bbb" not in colours


def test_sitting_out_in_an_odd_field_scores_nothing():
    assert get_points(ROUND_ROBIN, finish(make_section(ROUND_ROBIN, 3))) == {1: 2, 2: 1, 3: 0}


def test_games_can_be_played_in_any_order():
    section = make_section(ROUND_ROBIN, 4, "1?4 2?3", "4?3 1?2", "2?4 3>1")
    assert [(row.entrant, row.place, row.points) for row in ROUND_ROBIN.rank(section)][:2] == [
        (3, 1, 1),
        (1, 2, 0),
    ]


def test_the_game_of_somebody_who_is_away_is_postponed():
    boards = pair_next(ROUND_ROBIN, make_section(ROUND_ROBIN, 4), absent=[4])
    assert {board.first: board.outcome for board in boards} == {1: Outcome.POSTPONED, 2: Outcome.NO_RESULT}


def test_the_game_between_them_separates_two_who_tie():
    rows = ROUND_ROBIN.rank(make_section(ROUND_ROBIN, 4, "1>4 2>3", "4>3 1<2", "2<4 3<1"))
    assert [row.place for row in rows] == [1, 1, 1, 4]
    rows = ROUND_ROBIN.rank(make_section(ROUND_ROBIN, 4, "1>4 2<3", "4>3 1<2", "2>4 3<1"))
    assert [(row.entrant, row.tiebreaks["DE"]) for row in rows] == [(2, 1), (1, 2), (4, 1), (3, 2)]


def test_withdrawing_before_half_of_the_games_takes_them_out_of_the_standings():
    section = finish(change_entrant(make_section(ROUND_ROBIN, 4, "1>4 2>3"), 4, last_round=1))
    rows = [(row.entrant, row.place, row.points, row.withdrawn) for row in ROUND_ROBIN.rank(section)]
    assert rows == [(1, 1, 2, False), (2, 2, 1, False), (3, 3, 0, False), (4, None, 0, True)]


def test_withdrawing_at_half_of_the_games_forfeits_the_rest():
    section = make_section(ROUND_ROBIN, 5, "2>5 3>4", "5>3 1>2")
    section = finish(change_entrant(section, 2, last_round=2))
    assert get_points(ROUND_ROBIN, section) == {1: 4, 2: 1, 3: 2, 4: 2, 5: 1}
    assert get_rows(ROUND_ROBIN, section)[2].place is not None
    assert ROUND_ROBIN.rank(section, after_round=1)[0].entrant == 2


def test_withdrawing_before_the_start_gives_up_the_place_in_the_table():
    section = change_entrant(make_section(ROUND_ROBIN, 5, rounds=3), 2, last_round=0)
    assert count_meetings(finish(section)) == Counter(combinations([1, 3, 4, 5], 2))


@pytest.mark.parametrize("size", [5, 6])
def test_a_late_entrant_meets_everybody_in_the_rounds_that_are_added(size):
    section = play_next(ROUND_ROBIN, play_next(ROUND_ROBIN, make_section(ROUND_ROBIN, size)))
    section = finish(add_entrant(section, first_round=3))
    assert count_meetings(section) == Counter(combinations(range(1, size + 2), 2))
    assert section.rounds_paired == 2 + size


@pytest.mark.parametrize("request_", [{"fixed_pairs": [(1, 2)]}, {"forbidden_pairs": [(6, 1)]}])
def test_everybody_still_meets_once_after_a_change_by_hand(request_):
    section = play_next(ROUND_ROBIN, make_section(ROUND_ROBIN, 6), **request_)
    assert (1, 6) not in list_meetings(section.boards)
    assert count_meetings(finish(section)) == Counter(combinations(range(1, 7), 2))


def test_a_spare_round_is_refused_once_everybody_has_met():
    with refused(ErrorCode.ALL_HAVE_MET):
        pair_next(ROUND_ROBIN, replace(finish(make_section(ROUND_ROBIN, 4)), rounds=4))


def test_too_few_rounds_for_everybody_to_meet_are_refused():
    with refused(ErrorCode.TOO_FEW_ROUNDS, limit=5):
        pair_next(ROUND_ROBIN, make_section(ROUND_ROBIN, 5, rounds=4))


def test_a_meeting_too_many_and_unreversed_colours_are_warned_of():
    once = make_section(ROUND_ROBIN, 2, "1+2", "1?2")
    assert list_breaches(ROUND_ROBIN, once) == [(WarningCode.REMATCH, 1, 2)]
    assert list_breaches(ROUND_ROBIN, replace(once, settings=TWICE)) == [
        (WarningCode.COLOURS_NOT_REVERSED, 1, 2)
    ]
