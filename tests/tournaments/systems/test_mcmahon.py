from dataclasses import replace
from decimal import Decimal

import pytest

from tests.tournaments.systems.fields import (
    MCMAHON,
    add_boards,
    change_entrant,
    decimals,
    get_column,
    list_breaches,
    list_meetings,
    list_pairs,
    make_entrant,
    make_section,
    pair_next,
    refused,
)
from tournaments.systems.errors import ErrorCode, WarningCode
from tournaments.systems.explanations import Float
from tournaments.systems.mcmahon import McMahonSettings, compute_handicap, compute_start, suggest_bar
from tournaments.systems.outcomes import Outcome
from tournaments.systems.sections import Board

HANDICAPS = McMahonSettings(handicap_ceiling=9)


def make_field(ranks, *played, **fields):
    section = make_section(MCMAHON, len(ranks), *played, **fields)
    for id_, rank in enumerate(ranks, 1):
        section = change_entrant(section, id_, rank=rank)
    return section


@pytest.mark.parametrize(
    ("rank", "correction", "start"),
    [(25, 0, 25), (34, 0, 30), (3, 0, 10), (None, 0, 10), (34, 1, 31), (25, -2, 23)],
)
def test_the_start_is_the_rank_between_floor_and_bar_plus_the_correction(rank, correction, start):
    entrant = make_entrant(1, rank=rank, correction=correction)
    assert compute_start(entrant, McMahonSettings(bar=30, floor=10)) == start


def test_the_scores_match_those_on_paper():
    section = make_field([30, 30, 28, 25, 20], "2<1 5U", "1=3 4+5", tiebreaks=list(MCMAHON.tiebreaks))
    section = add_boards(section, [Board(1, 4, 3, Outcome.FIRST_WON, handicap=2)])
    # Before rounding down, the MMS are 31½, 30½, 28½, 27 and 21.
    assert get_column(MCMAHON, section, "MMS") == [31, 30, 28, 27, 21]
    assert get_column(MCMAHON, section, "SOS") == [30 + 28, 31 + 30, 27 + 2 + 31, 28 - 2 + 25, 20 + 20]
    assert get_column(MCMAHON, section, "SOSOS") == [61 + 60, 58 + 2 * 30, 51 + 58, 60 + 2 * 25, 4 * 20]
    assert get_column(MCMAHON, section, "SOS/C1") == [30, 31, 31, 26, 20]
    assert get_column(MCMAHON, section, "SODOS") == decimals("44 0 15.5 26 0")
    assert get_column(MCMAHON, section, "WIN") == [1, 0, 0, 2, 1]
    assert [(row.entrant, row.points) for row in MCMAHON.rank(section)] == [
        (1, 1.5),
        (2, 0),
        (3, 0.5),
        (4, 2),
        (5, 1),
    ]


def test_the_allowances_and_the_rounding_can_be_changed():
    settings = McMahonSettings(rounds_down=False, bye_points=Decimal("0.5"), missed_round_points=Decimal(0))
    section = make_field([10] * 4, "1=2 3U", settings=settings)
    assert get_column(MCMAHON, section, "MMS") == decimals("10.5 10.5 10.5 10")


def test_the_mms_comes_first_even_if_it_is_not_listed():
    rows = MCMAHON.rank(make_field([30, 10], "1<2", tiebreaks=["WIN"]))
    assert [row.tiebreaks for row in rows] == [{"MMS": 30, "WIN": 0}, {"MMS": 11, "WIN": 1}]


def test_a_game_in_play_adds_nothing():
    assert MCMAHON.rank(make_field([9] * 4, "1>3 4<2", "2?1 3P4")) == MCMAHON.rank(
        make_field([9] * 4, "1>3 4<2")
    )


@pytest.mark.parametrize(
    ("own", "opponent", "handicap"),
    [(20, 21, 0), (20, 24, 3), (24, 20, -3), (5, 25, 9), (27, 35, 2), (31, 36, 0)],
)
def test_the_handicap_is_the_gap_less_the_reduction_within_the_limits(own, opponent, handicap):
    assert compute_handicap(Decimal(own), Decimal(opponent), HANDICAPS) == handicap


def test_the_receiver_moves_first_in_go_and_the_giver_in_shogi():
    go = make_field([25, 20], settings=HANDICAPS)
    assert (
        pair_next(MCMAHON, go) == pair_next(MCMAHON, go, fixed_pairs=[(1, 2)]) == [Board(1, 2, 1, handicap=4)]
    )
    shogi = replace(go, settings=replace(HANDICAPS, giver_moves_first=True))
    assert pair_next(MCMAHON, shogi) == [Board(1, 1, 2, handicap=-4)]


def test_a_handicap_that_is_not_the_rules_is_warned_of():
    section = make_field([25, 20], "2?1", settings=HANDICAPS)
    assert list_breaches(MCMAHON, section) == [(WarningCode.WRONG_HANDICAP, 2, 1)]


def test_the_top_half_of_a_group_meets_its_bottom_half_and_the_lowest_has_the_bye():
    boards = pair_next(MCMAHON, make_field([30] * 6 + [20] * 4 + [5]))
    assert list_meetings(boards) == {(1, 4), (2, 5), (3, 6), (7, 9), (8, 10), (11,)}


def test_two_small_gaps_are_better_than_one_large_one():
    # 1 and 2 have met, and so have 3 and 4. Both ways left total 6, but as 3 + 3 or as 5 + 1.
    section = make_field([25, 23, 22, 20], "1=2 3=4")
    assert list_meetings(pair_next(MCMAHON, section)) == {(1, 3), (2, 4)}


def test_nobody_is_drawn_down_or_up_twice_if_another_can_be():
    section = make_field([21, 21, 21, 20, 20, 20, 21, 20], "3=8 7=4")
    section = add_boards(section, pair_next(MCMAHON, section, absent=[7, 8]))
    floats = {each.floated: each for each in MCMAHON.explain_round(section, 2)}
    assert (floats[Float.DOWN].entrant, floats[Float.UP].entrant) == (2, 5)


def test_colours_choose_among_the_pairings_of_top_half_and_bottom_half():
    section = make_field([20] * 8, "1>5 6<2 3>7 8<4")
    assert list_pairs(pair_next(MCMAHON, section)) == {(4, 1), (2, 3), (5, 8), (7, 6)}


def test_a_rematch_is_made_only_when_it_is_allowed():
    section = make_field([20] * 4, "1>3 4<2")
    with refused(ErrorCode.NO_LEGAL_PAIRING):
        pair_next(MCMAHON, section, absent=[2, 4])
    assert list_pairs(pair_next(MCMAHON, section, absent=[2, 4], allow_rematches=True)) == {(3, 1)}


@pytest.mark.parametrize(
    ("ranks", "rounds", "bar"),
    [
        ([35, 33, 32, 31, 30, 28, 20], 3, 31),
        ([35, 33, 32, 31, 30, 28, 20], 5, 28),
        ([33, 32, 31, *[30] * 10], 3, 31),
        ([33, *[30] * 10], 3, 30),
        ([25, 22], 5, 22),
        ([], 5, 38),
    ],
)
def test_the_suggested_bar_leaves_a_top_group_that_suits_the_rounds(ranks, rounds, bar):
    assert suggest_bar(ranks, rounds) == bar
