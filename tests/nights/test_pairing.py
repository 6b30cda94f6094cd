"""Pairing by rounds, continuously and by hand."""

from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError

from games.reports import report_result
from games.terms import Changes
from nights import attendance, pairing, tasks
from nights.keep_apart import keep_apart
from nights.room import Room
from tests.club import ago, browser, person
from tests.nights.steps import choose, finish, tables, waiting
from tests.threads import at_once

pytestmark = pytest.mark.both_databases


def pair(club, night):
    return pairing.pair_waiting(actor=club.olga, night=night)


def test_in_four_rounds_four_different_people_wait_and_no_newcomer(club):
    newcomers = [club.admit(person(name), days_ago=0) for name in ("Newt", "Nova")]
    night = club.night(*club.crowd(23, level=lambda n: 1000 + 40 * n), *newcomers)
    waited, met = [], []
    for _round in range(4):
        assert len(pair(club, night)) == 12
        waited += waiting(night)
        met += tables(night)
        finish(club, night)

    assert (night.round, len(set(waited)), len(set(met))) == (4, 4, 48)
    assert not set(waited) & set(newcomers)


def test_whoever_waited_last_week_plays_this_week(club, evening):
    players, waited = club.crowd(3), []
    for _week in range(3):
        night = club.night(*players)
        pair(club, night)
        waited += waiting(night)
        finish(club, night)
        evening.shift(timedelta(weeks=1))
    assert len(set(waited)) == 3


def test_a_strong_player_back_after_two_weeks_and_late_meets_the_strong_at_once(club, evening):
    *regulars, back = club.crowd(9, level=lambda n: 1000 if n < 4 else 2100)
    for _week in range(2):
        night = club.night(*regulars)
        pair(club, night)
        finish(club, night)
        evening.shift(timedelta(weeks=1))
    night = club.night(*regulars)
    pair(club, night)
    finish(club, night)
    attendance.set_attendance(actor=club.olga, night=night, player=back, state="ready")

    pair(club, night)

    assert Room(night).board_of(back).game.opponent_of(back) in regulars[4:]


def test_late_arrivals_are_paired_into_the_round_being_played(club):
    night = club.night(club.ana, club.ben)
    pair(club, night)
    choose(night, "ready", club.cat, club.dan)
    (board,) = pair(club, night)
    assert (board.number, board.round, night.round) == (2, 1, 1)


def test_two_who_just_met_play_again_only_if_both_ask(club, evening):
    night = club.night(club.ana, club.ben, mode="continuous")
    (first,) = pair(club, night)
    finish(club, night)
    choose(night, "ready", club.ana)
    choose(night, "rematch", club.ben)
    evening.shift(timedelta(minutes=20))
    tasks.advance_open_nights()
    with pytest.raises(ValidationError, match="just met"):
        pair(club, night)
    assert "Ben would like a rematch" in browser(club.ana).get(night.get_absolute_url()).text

    choose(night, "rematch", club.ana)

    assert Room(night).in_play[0].game.players == first.game.players[::-1]


def test_two_waiting_who_have_not_met_are_paired_within_a_minute(club, evening):
    night = club.night(club.ana, club.ben, mode="continuous")
    for _seconds in range(0, 60, 5):
        tasks.advance_open_nights()
        evening.shift(5)
    assert tables(night) == {frozenset([club.ana, club.ben])}


def test_continuous_pairing_waits_for_play_again_except_from_those_with_no_phone(club):
    night = club.night(club.ana, club.kid, mode="continuous")
    pair(club, night)
    finish(club, night)
    assert waiting(night) == {club.kid}


def test_breaks_and_leavers_are_not_paired(club):
    night = club.night(club.ana, club.ben, club.cat, club.dan)
    choose(night, "break", club.ana)
    choose(night, "left", club.ben)
    pair(club, night)
    assert tables(night) == {frozenset([club.cat, club.dan])}

    choose(night, "break", club.cat)
    choose(night, "ready", club.dan)
    assert waiting(night) == set()
    finish(club, night)
    assert waiting(night) == {club.dan}


def test_opponent_not_here_frees_one_rests_the_other_and_loses_no_late_result(club):
    night = club.night(club.ana, club.ben)
    (board,) = pair(club, night)
    attendance.report_absent_opponent(actor=club.ana, night=night, player=club.ana, game_id=board.game_id)
    assert (tables(night), waiting(night), Room(night).people[club.ben.pk].state) == (
        set(),
        {club.ana},
        "break",
    )

    report_result(actor=club.ben, game=board.game, changes=Changes(club.ben))

    assert "Ben says" in browser(club.ana).get(night.get_absolute_url()).text


def test_a_game_that_the_repeat_cap_would_not_count_is_not_paired(club):
    for hours in 3, 2, 1:
        club.play(club.ana, club.ben, at=ago(hours=hours))
    with pytest.raises(ValidationError):
        pair(club, club.night(club.ana, club.ben))


def test_those_kept_apart_are_never_paired_even_by_hand(club):
    keep_apart(actor=club.olga, castle=club.castle, first=club.ben, second=club.ana)
    night = club.night(club.ana, club.ben)
    with pytest.raises(ValidationError, match="kept apart"):
        pair(club, night)
    with pytest.raises(ValidationError, match="kept apart"):
        pairing.pair_by_hand(actor=club.olga, night=night, first=club.ana, second=club.ben)


def test_juniors_can_be_paired_among_themselves(club):
    players = club.crowd(8, level=lambda n: 1000 + n // 2 * 300)
    club.castle.memberships.filter(player__in=players[::2]).update(is_junior=True)
    night = club.night(*players, juniors_apart=True)
    pair(club, night)
    assert sorted(len(table & set(players[::2])) for table in tables(night)) == [0, 0, 2, 2]


def test_swapping_and_pairing_by_hand(club):
    night = club.night(club.ana, club.ben, club.cat, club.dan, club.kid)
    change = {"actor": club.olga, "night": night}

    def boards():
        return [
            (board.number, *(player.name for player in board.game.players)) for board in Room(night).in_play
        ]

    pairing.pair_by_hand(**change, first=club.ana, second=club.ben)
    pairing.pair_by_hand(**change, first=club.cat, second=club.dan)
    pairing.swap_players(**change, first=club.ben, second=club.cat)
    assert boards() == [(1, "Ana", "Cat"), (2, "Ben", "Dan")]
    pairing.swap_players(**change, first=club.kid, second=club.dan)
    assert (boards()[1], waiting(night)) == ((2, "Ben", "Kid"), {club.dan})
    pairing.pair_by_hand(**change, first=club.dan, second=club.ana)
    assert (boards()[0], waiting(night)) == ((1, "Dan", "Ana"), {club.cat})
    with pytest.raises(ValidationError, match="Olga is not checked in"):
        pairing.swap_players(**change, first=club.olga, second=club.ana)


def test_two_organizers_pairing_at_once_put_nobody_on_two_boards(club):
    night = club.night(*club.crowd(6))
    at_once(*[lambda: browser(club.olga).post(f"/nights/{night.pk}/pair/")] * 2)
    assert night.boards.count() == 3


def test_adding_a_paired_game_by_hand_reports_the_board(club):
    night = club.night(club.ana, club.ben)
    (board,) = pair(club, night)
    assert club.add(club.ben, club.ana, rematch_of=0) == board.game


def test_a_tap_from_before_a_colour_swap_lands_on_the_same_game(club):
    night = club.night(club.ana, club.ben)
    (before,) = pair(club, night)
    pairing.swap_players(actor=club.olga, night=night, first=club.ana, second=club.ben)
    (after,) = Room(night).in_play
    assert (after.game_id, after.game.players) == (before.game_id, before.game.players[::-1])


def test_a_stale_opponent_not_here_calls_off_no_other_board(club):
    night = club.night(club.ana, club.ben)
    (stale,) = pair(club, night)
    choose(night, "ready", club.cat)
    pairing.pair_by_hand(actor=club.olga, night=night, first=club.ana, second=club.cat)
    with pytest.raises(ValidationError, match="called off"):
        attendance.report_absent_opponent(actor=club.ana, night=night, player=club.ana, game_id=stale.game_id)


def test_a_game_that_waited_on_a_phone_is_not_taken_for_a_later_board(club):
    (board,) = pair(club, club.night(club.ana, club.ben))
    assert club.add(club.ana, club.ben, rematch_of=0, tapped_at=ago(minutes=20)) != board.game


def test_a_swap_does_not_bring_back_someone_who_has_gone_home(club):
    night = club.night(club.ana, club.ben)
    pair(club, night)
    choose(night, "ready", club.cat)
    choose(night, "left", club.ana)
    with pytest.raises(ValidationError, match="Neither of them is at a board"):
        pairing.swap_players(actor=club.olga, night=night, first=club.ben, second=club.cat)
    assert Room(night).people[club.ana.pk].state == "left"
