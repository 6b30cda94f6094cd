import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from tests.tournaments.systems.fields import (
    SWISS,
    add_boards,
    change_entrant,
    decimals,
    get_column,
    get_points,
    list_breaches,
    list_meetings,
    list_pairs,
    make_section,
    pair_next,
    play_next,
    refused,
    write_trf,
)
from tournaments.systems.colours import Colour, Preference, Strength
from tournaments.systems.errors import ErrorCode, WarningCode
from tournaments.systems.explanations import Float
from tournaments.systems.outcomes import Outcome
from tournaments.systems.sections import Board, PairingRequest
from tournaments.systems.settings import Scoring

ROUND_1 = "1>4 5<2 3=6"
# The points are 2½, 2, 1½, 0, 1 and 2.
THREE_ROUNDS = (ROUND_1, "2<1 6>5 4<3", "1=6 3<2 5>4")


def test_the_top_half_meets_the_bottom_half_in_round_1():
    assert list_pairs(pair_next(SWISS, make_section(SWISS, 7))) == {(1, 4), (5, 2), (3, 6), (7, None)}


def test_the_initial_colour_is_the_sections():
    section = make_section(SWISS, 4, top_seed_moves_first=False)
    assert list_pairs(pair_next(SWISS, section)) == {(3, 1), (2, 4)}


def test_starting_numbers_can_have_gaps_and_need_not_follow_the_ids():
    section = change_entrant(make_section(SWISS, 4), 1, starting_number=90)
    assert list_pairs(pair_next(SWISS, section)) == {(2, 4), (1, 3)}


def test_a_postponed_game_is_a_draw_for_pairing():
    postponed = pair_next(SWISS, make_section(SWISS, 8, "1P5 6<2 3>7 8<4"))
    assert postponed == pair_next(SWISS, make_section(SWISS, 8, "1=5 6<2 3>7 8<4"))


def test_two_who_had_a_forfeit_can_still_meet():
    assert list_meetings(pair_next(SWISS, make_section(SWISS, 2, "1+2", rounds=2))) == {(1, 2)}


def test_when_those_present_have_all_met_there_is_no_legal_pairing():
    with refused(ErrorCode.NO_LEGAL_PAIRING, round=3):
        pair_next(SWISS, make_section(SWISS, 6, "1>4 5<2 3>6", "2<1 4<3 6<5"), absent=[2, 3, 5, 6])


def test_pairing_stops_at_the_time_limit():
    with refused(ErrorCode.TIME_LIMIT, seconds=0.001):
        pair_next(SWISS, make_section(SWISS, 6), time_limit=0.001)


def test_a_pairing_process_that_fails_gives_an_error_with_a_code(monkeypatch):
    monkeypatch.setenv("PYTHONHASHSEED", "Python cannot start with this")
    with refused(ErrorCode.PAIRING_FAILED, round=1):
        pair_next(SWISS, make_section(SWISS, 6))


def test_pairing_does_not_depend_on_the_working_directory(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert list_pairs(pair_next(SWISS, make_section(SWISS, 2))) == {(1, 2)}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("BH", "4 5 4 5 4 5"),
        ("BH/C1", "4 4 4 4 4 4"),
        ("BH/M1", "2 1.5 2 1.5 2 1.5"),
        ("SB", "3 2.5 1 0 0 3"),
        ("WIN", "2 2 1 0 1 1"),
        ("PS", "5.5 4 3.5 0 1 4"),
        ("BPG", "1 2 1 2 1 2"),
        ("BWG", "1 2 1 0 0 0"),
        ("KS", "1.5 1 0.5 0 0 1"),
        ("ARO", "1600 1700 1600 1700 1600 1700"),
    ],
)
def test_a_tiebreak_has_the_value_worked_out_on_paper(code, expected):
    section = make_section(SWISS, 6, *THREE_ROUNDS, tiebreaks=[code])
    for id_ in range(1, 7):
        section = change_entrant(section, id_, rating=2000 - 100 * id_)
    assert get_column(SWISS, section, code) == decimals(expected)


def test_the_order_of_the_tiebreaks_decides_the_places():
    section = make_section(SWISS, 6, *THREE_ROUNDS)
    assert [row.entrant for row in SWISS.rank(section)] == [1, 6, 2, 3, 5, 4]
    assert [row.entrant for row in SWISS.rank(replace(section, tiebreaks=["WIN", "SB"]))] == [
        1,
        2,
        6,
        3,
        5,
        4,
    ]


def test_a_tiebreak_by_rating_has_no_value_unless_everybody_has_one():
    section = change_entrant(make_section(SWISS, 6, ROUND_1, tiebreaks=["ARO"]), 4, rating=1500)
    assert get_column(SWISS, section, "ARO") == [None] * 6


def test_the_start_date_picks_the_edition_of_the_rules_for_unplayed_rounds():
    # Entrant 3's bye counts as their own 2 points until March 2026, and then as a draw in each round.
    section = make_section(SWISS, 3, "1>2 3U", "3>1 2U")
    assert get_column(SWISS, replace(section, starts_on=date(2026, 2, 28)), "BH")[2] == 1 + 2
    assert get_column(SWISS, replace(section, starts_on=date(2026, 3, 1)), "BH")[2] == 1 + 1


def test_a_round_with_no_results_yet_changes_no_row():
    before = make_section(SWISS, 6, *THREE_ROUNDS[:2], tiebreaks=["BH/C1", "BH", "SB", "DE", "WIN", "BPG"])
    during = replace(before, boards=make_section(SWISS, 6, *THREE_ROUNDS[:2], "1?6 3P2 5?4").boards)
    assert SWISS.rank(during) == SWISS.rank(before)


def test_a_result_counts_before_the_round_ends():
    section = make_section(SWISS, 6, *THREE_ROUNDS[:2], "1?6 3<2 5?4")
    assert list(map(get_points(SWISS, section).get, range(1, 7))) == decimals("2 2 1.5 0 0 1.5")
    assert get_column(SWISS, section, "BH") == decimals("2 3.5 3.5 3.5 3.5 1.5")


def test_somebody_back_at_the_board_is_not_taken_to_have_withdrawn():
    # The last rounds that an opponent misses count as draws for Buchholz, but not once they have returned.
    rounds = ["1>2 3>4", "1>3 4U"]
    assert get_column(SWISS, make_section(SWISS, 4, *rounds), "BH")[0] == Decimal("0.5") + 1
    assert get_column(SWISS, make_section(SWISS, 4, *rounds, "4?1 2?3"), "BH")[0] == 0 + 1


def test_every_kind_of_round_scores_as_the_tournament_says():
    points = dict(zip(vars(Scoring()), decimals("4 2 1 3.5 3 1.5 0.5 0.25"), strict=True))
    section = make_section(SWISS, 12, "1>2 3=4 5+6 7U 8H 9F 10Z", scoring=Scoring(**points))
    scored = get_points(SWISS, change_entrant(section, 12, first_round=2))
    assert [scored[id_] for id_ in range(1, 13)] == decimals("4 1 2 2 3.5 0 3 1.5 4 0.5 0.5 0.25")


@pytest.mark.parametrize(
    ("outcome", "expected"),
    [
        (Outcome.BOTH_WON, "1 1"),
        (Outcome.BOTH_LOST, "0 0"),
        (Outcome.ONLY_FIRST_DREW, "0.5 0"),
        (Outcome.ONLY_SECOND_DREW, "0 0.5"),
        (Outcome.UNPLAYED_DRAW, "0.5 0.5"),
        (Outcome.BOTH_WON_UNPLAYED, "1 1"),
        (Outcome.BOTH_FORFEITED, "0 0"),
    ],
)
def test_an_arbiters_decision_scores_each_side_on_its_own(outcome, expected):
    points = get_points(SWISS, add_boards(make_section(SWISS, 2), [Board(1, 1, 2, outcome)]))
    assert [points[1], points[2]] == decimals(expected)


def test_ranking_is_silent_and_safe_in_threads(capfd):
    sections = [make_section(SWISS, 6, *THREE_ROUNDS[:n], tiebreaks=list(SWISS.tiebreaks)) for n in (1, 2, 3)]
    state = random.getstate()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(SWISS.rank, sections * 4)) == list(map(SWISS.rank, sections)) * 4
    assert random.getstate() == state
    assert capfd.readouterr() == ("", "")


def test_a_round_made_by_hand_is_warned_of_each_rule_that_it_breaks():
    section = make_section(SWISS, 7, "1>2 3+4 5>6 7U", "1>4 5>2 3>6 7H", "1?2 5?4 3U 7U")
    assert sorted(list_breaches(SWISS, section, forbidden_pairs=[(4, 5)]), key=str) == sorted(
        [
            (WarningCode.LEFT_OUT, 6),
            (WarningCode.FORBIDDEN_PAIR, 5, 4),
            (WarningCode.SEVERAL_BYES, 3, 7),
            (WarningCode.BYE_AFTER_UNPLAYED_WIN, 3),
            (WarningCode.SECOND_BYE, 7),
            (WarningCode.REMATCH, 1, 2),
            *((WarningCode.COLOUR_THREE_TIMES, id_) for id_ in (1, 2, 5)),
            *((WarningCode.COLOUR_IMBALANCE, id_) for id_ in (1, 2, 5)),
        ],
        key=str,
    )
    assert "P01 and P02 already met in round 1." in [
        str(each.message) for each in SWISS.check_round(section, 3)
    ]


def test_the_leaders_may_repeat_a_colour_in_the_last_round_only():
    section = make_section(SWISS, 4, "1>2 3>4", "1>3 4>2", "1?4 2?3")
    assert list_breaches(SWISS, section) == []
    assert (WarningCode.COLOUR_THREE_TIMES, 1) in list_breaches(SWISS, replace(section, rounds=4))


def test_nobody_gets_a_pairing_bye_after_a_point_without_play():
    # The lowest two would be first in line for the bye, but they win by forfeit and by a full-point bye.
    round_1 = "1>9 10<2 3>11 12<4 5>13 14<6 7>15 8-16 17F"
    section = add_boards(
        make_section(SWISS, 17, round_1, rounds=7), [Board(3, 4, None, Outcome.REQUESTED_BYE)]
    )
    for _ in range(6):
        section = play_next(SWISS, section)
    byes = [board.first for board in section.boards if board.outcome is Outcome.PAIRING_BYE]
    assert len(byes) == len(set(byes) - {16, 17}) == 5
    written = write_trf(section).decode()
    assert [written.count(f"0000 - {mark}") for mark in "UFH"] == [5, 1, 1]


def test_the_organizer_can_see_why_two_points_met_one():
    section = make_section(SWISS, 6, "1>4 5<2 3>6", "2<1 4>3 6>5")
    section = add_boards(section, SWISS.pair_round(section, PairingRequest(3)))
    leader, *others = SWISS.explain_round(section, 3)
    opponent = next(each for each in others if each.entrant == leader.opponent)
    assert (leader.entrant, leader.score, leader.score_group, leader.floated) == (1, 2, 1, Float.DOWN)
    assert (opponent.score, opponent.score_group, opponent.floated) == (1, 2, Float.UP)
    assert [each.entrant for each in others if each.score_group == 1] == []
    assert leader.earlier_colours == [Colour.FIRST, Colour.SECOND]
    assert (leader.preference, leader.colour) == (Preference(Colour.FIRST, Strength.MILD), Colour.FIRST)
    earlier = {each.entrant: each.earlier_floats for each in others}
    assert (earlier[3], earlier[4], earlier[2]) == ([None, Float.DOWN], [None, Float.UP], [None, None])


def test_a_bye_is_explained_as_a_float_down():
    rows = {each.entrant: each for each in SWISS.explain_round(make_section(SWISS, 3, "1>2 3U", "3?1 2U"), 2)}
    assert (rows[3].earlier_floats, rows[3].may_have_bye) == ([Float.DOWN], False)
    assert (rows[2].floated, rows[2].may_have_bye, rows[2].colour) == (Float.DOWN, True, None)
