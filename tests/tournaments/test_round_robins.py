"""Stored round robins, whose rounds follow from their field."""

from collections import Counter
from itertools import combinations, permutations

import pytest

from castles.membership import end_membership
from games.models import Game
from tests.club import counted
from tests.tournaments.invariants import check_tournaments
from tests.tournaments.steps import Event, refused
from tournaments import drafts, rounds
from tournaments.models import Pairing


@pytest.fixture
def four(club):
    return [club.ana, club.ben, club.cat, club.dan]


def play_out(event):
    while event.round():
        event.play()
    for round_ in event.section.rounds.all():
        event.finish(round_)


def count_meetings():
    return Counter(frozenset(game.players) for game in Game.objects.all())


def test_twice_round_gives_each_pair_both_colours(club, four):
    event = Event(club, four, system_name="round_robin", settings={"cycles": 2})
    play_out(event)

    assert Counter(game.players for game in Game.objects.all()) == Counter(permutations(four, 2))
    assert (event.section.rounds.count(), event.points()) == (6, {"Ana": 6, "Ben": 4, "Cat": 2, "Dan": 0})


def test_in_any_order_every_game_is_open_from_the_start(club, four):
    event = Event(club, four, system_name="round_robin", is_any_order=True)
    event.pair()
    assert Counter(Game.objects.values_list("schedule", flat=True)) == {"any_day": 6}

    event.decide(event.boards(3)[0], "draw")
    assert sorted(event.points().values()) == [0, 0, 0.5, 0.5]
    assert not event.table.is_finished


def test_in_any_order_taking_back_closes_every_game(club, four):
    event = Event(club, four, system_name="round_robin", is_any_order=True)
    rounds.take_back_round(actor=club.olga, round_=event.pair())
    assert (Game.objects.count(), event.round().number) == (0, 1)

    event.enter(club.kid)
    event.pair()
    assert (Game.objects.count(), event.section.rounds.count()) == (10, 5)
    check_tournaments()


@pytest.mark.parametrize("is_any_order", [False, True])
def test_a_late_entrant_meets_everybody(club, four, is_any_order):
    event = Event(club, four, system_name="round_robin", is_any_order=is_any_order)
    event.play()
    event.enter(club.kid)
    play_out(event)

    assert count_meetings() == Counter(map(frozenset, combinations([*four, club.kid], 2)))
    assert event.table.is_finished
    with refused("too_late"):
        event.enter(club.olga)


def test_a_late_entry_that_is_withdrawn_leaves_no_empty_rounds(club, four):
    event = Event(club, four, system_name="round_robin")
    event.play()
    event.enter(club.kid)
    event.withdraw(club.kid)
    play_out(event)

    assert (event.section.rounds.count(), event.table.is_finished) == (3, True)


def test_a_late_entrant_gets_no_game_against_somebody_who_has_left_the_castle(club, four):
    event = Event(club, four, system_name="round_robin", is_any_order=True)
    event.pair()
    end_membership(actor=club.dan, membership=club.membership(club.dan))
    event.enter(club.kid)

    assert (Game.objects.of(club.dan).count(), Game.objects.of(club.kid).count()) == (0, 3)


@pytest.mark.parametrize("is_any_order", [False, True])
@pytest.mark.parametrize(("played", "is_placed", "points"), [(1, False, 3), (2, True, 5)])
def test_withdrawing_under_half_way_leaves_the_standings_and_keeps_the_games_rated(
    club, four, is_any_order, played, is_placed, points
):
    event = Event(club, four, system_name="round_robin", is_any_order=is_any_order)
    for number in range(1, played + 1):
        event.finish(event.pair() if event.round() else event.round(number))
    event.withdraw(club.ben)
    play_out(event)

    rows = {row.entrant: row for row in event.table.standings}
    assert (rows.pop(event.entrant(club.ben).pk).place is not None) == is_placed
    assert sum(row.points for row in rows.values()) == points
    assert (counted(club.ben), event.table.is_finished) == (played, True)


def test_an_absent_entrants_game_is_postponed(club, four):
    event = Event(club, four, system_name="round_robin")
    event.pair(absent=[club.ana])

    board = event.board_of(club.ana)
    assert (event.outcome(board), board.game.schedule, Pairing.objects.count()) == ("postponed", "any_day", 2)


def test_swapping_in_a_draft_gives_no_game_to_one_who_has_withdrawn(club, four):
    event = Event(club, four, system_name="round_robin")
    event.play()
    event.withdraw(club.dan)
    ana, cat = event.entrant(club.ana), event.entrant(club.cat)
    drafts.swap_entrants(actor=club.olga, round_=event.draft(), first=ana, second=cat)
    event.publish()

    board = event.board_of(club.dan, 2)
    assert (board.game, event.outcome(board)) == (None, "first_forfeited")
