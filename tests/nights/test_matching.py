"""The matching, without a database."""

from random import Random

import pytest

from nights.matching import Entrant, match_entrants


def pairs(entrants, *, met=None, forbidden=(), seed=0):
    met = {frozenset(pair): days for pair, days in (met or {}).items()}
    return match_entrants(entrants, met=met, forbidden=set(map(frozenset, forbidden)), dice=Random(seed))


def unordered(boards):
    return {tuple(sorted(board)) for board in boards}


def room(*strengths):
    return [Entrant(n, strength) for n, strength in enumerate(strengths)]


def test_close_strengths_meet():
    assert unordered(pairs(room(1000, 2000, 1050, 1950))) == {(0, 2), (1, 3)}


@pytest.mark.parametrize(("days_ago", "meet_again"), [(0, False), (7, False), (42, True)])
def test_a_recent_opponent_gives_way_to_one_nearly_as_close(days_ago, meet_again):
    met = {(0, 1): [days_ago], (2, 3): [days_ago]}
    assert ((0, 1) in unordered(pairs(room(1500, 1500, 1670, 1670), met=met))) == meet_again


def test_whoever_is_due_white_gets_it_and_meets_someone_due_black():
    entrants = [Entrant(n, 1500, colour_balance=balance) for n, balance in enumerate([2, 2, -2, -2])]
    assert all(first >= 2 > second for seed in range(10) for first, second in pairs(entrants, seed=seed))


@pytest.mark.parametrize("seed", range(25))
def test_as_many_play_as_can_and_never_a_forbidden_pair(seed):
    dice = Random(seed)
    # Tight clusters of odd size would leave players over if only near neighbours were considered.
    entrants = room(
        *(cluster * 700 + dice.gauss(0, 5) for cluster in range(4) for _ in range(dice.choice([11, 13, 14])))
    )
    forbidden = [dice.sample(range(len(entrants)), 2) for _ in range(40)]

    boards = pairs(entrants, forbidden=forbidden, seed=seed)

    assert len({player for board in boards for player in board}) == len(entrants) // 2 * 2
    assert not unordered(boards) & unordered(forbidden)


@pytest.mark.parametrize("seed", range(10))
def test_the_last_in_turn_waits_wherever_their_strength_lies(seed):
    dice = Random(seed)
    strengths = [
        cluster * 700 + dice.gauss(0, 5) for cluster, size in enumerate([12, 13, 12]) for _ in range(size)
    ]
    waits = dice.randrange(len(strengths))
    entrants = [Entrant(n, strength, turn=(n != waits,)) for n, strength in enumerate(strengths)]
    assert set(range(len(strengths))).difference(*pairs(entrants, seed=seed)) == {waits}


def test_the_order_of_boards_says_nothing_of_strength():
    entrants = room(*range(1000, 2200, 100))
    places = [
        next(n for n, board in enumerate(pairs(entrants, seed=seed)) if 11 in board) for seed in range(300)
    ]
    assert all(30 < places.count(place) < 70 for place in range(6))


def test_groups_are_paired_among_themselves_however_close_the_others_are():
    entrants = [Entrant(n, 1000 + n // 2 * 100, group=n % 2) for n in range(22)]
    boards = pairs(entrants)
    assert (len(boards), {(first - second) % 2 for first, second in boards}) == (10, {0})


def test_two_whose_only_opponents_are_far_off_in_strength_still_play():
    allowed = {(0, 30), (1, 39)}
    forbidden = {(one, other) for one in (0, 1) for other in range(one + 1, 40)} - allowed
    assert allowed <= unordered(pairs(room(*range(1000, 1800, 20)), forbidden=forbidden))


@pytest.mark.parametrize("size", [0, 1])
def test_fewer_than_two_make_no_pair(size):
    assert pairs(room(*[1500] * size)) == []
