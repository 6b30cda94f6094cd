"""Players are told why they are waiting, and why a board was called off."""

from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError

from castles.membership import admit_member, ask_to_join, end_membership
from games.models import Game
from games.reports import report_result
from games.terms import Changes
from nights import attendance, pairing, tasks
from nights.keep_apart import keep_apart
from nights.night_games import get_unfinished_games
from nights.night_settings import change_night
from nights.open_and_close import close_night, open_night
from nights.room import Room
from nights.wait_reasons import explain_wait
from tests.club import ago, api, browser
from tests.nights.steps import choose, finish, open_go_night, seat, tables, told, waiting
from tests.threads import at_once
from tests.tournaments.steps import Event


def lobby(player, night):
    return browser(player).get(night.get_absolute_url()).text


def why_waiting(night, player):
    room = Room(night)
    return " ".join(explain_wait(room, room.people[player.pk]))


@pytest.mark.both_databases
@pytest.mark.parametrize("mode", ["rounds", "continuous"])
def test_leaving_a_board_frees_and_tells_the_opponent_and_loses_no_result(club, mode):
    night = club.night(club.ana, club.ben, club.cat, mode=mode)
    game = seat(club, night, club.ana, club.ben)

    for _tap in range(2):
        attendance.set_attendance(actor=club.olga, night=night, player=club.ana, state="left")

    assert (tables(night), waiting(night)) == (set(), {club.ben, club.cat})
    assert (told(club.ana), told(club.ben)) == ([], ["opponent_left"])
    seat(club, night, club.ben, club.cat)
    assert "Ana has left, so board 1 was called off" in lobby(club.ben, night)
    assert all(f"/games/{game.pk}/report/" in lobby(each, night) for each in (club.ana, club.ben))
    assert game in get_unfinished_games(night)

    report_result(actor=club.ben, game=game, changes=Changes(club.ben))

    assert club.agree(club.ana, game).status == "confirmed"
    assert tables(night) == {frozenset([club.ben, club.cat])}
    assert "was called off" not in lobby(club.ben, night)


def test_leaving_after_a_result_calls_nothing_off(club):
    night = club.night(club.ana, club.ben)
    game = seat(club, night, club.ana, club.ben)
    report_result(actor=club.ana, game=game, changes=Changes(club.ana))
    choose(night, "left", club.ana)
    assert (Game.objects.get().is_called_off, told(club.ben)) == (False, [])


def test_a_board_that_was_left_asks_for_no_result_once_a_slip_has_given_it(club):
    night = club.night(club.ana, club.ben)
    seat(club, night, club.ana, club.ben)
    choose(night, "left", club.ana)
    club.enter(club.ben, club.ana)
    assert not get_unfinished_games(night)
    assert "was called off" not in lobby(club.ben, night)


@pytest.mark.both_databases
def test_the_end_of_a_membership_frees_the_opponent_at_once_and_for_good(club):
    night = club.night(club.ana, club.ben, club.cat, club.dan)
    seat(club, night, club.ben, club.ana)
    seat(club, night, club.cat, club.dan)

    end_membership(actor=club.olga, membership=club.membership(club.ana))

    assert waiting(night) == {club.ben}
    assert "Ana has left" in lobby(club.ben, night)
    tasks.advance_open_nights()
    tasks.advance_open_nights()
    assert told(club.ben) == ["opponent_left"]
    admit_member(
        actor=club.olga, membership=ask_to_join(actor=club.ana, invitation=club.castle.invitations.get())
    )
    assert tables(night) == {frozenset([club.cat, club.dan])}


def test_the_last_two_are_told_that_a_rematch_would_pair_them(club):
    night = club.night(club.ana, club.ben, mode="continuous")
    seat(club, night, club.ana, club.ben)
    finish(club, night)
    choose(night, "ready", club.ana)
    assert "Nobody else is waiting" in lobby(club.ana, night)

    choose(night, "ready", club.ben)

    assert "just played Ben. You play each other again if you both tap Rematch" in lobby(club.ana, night)
    assert "pair them by hand" in browser(club.olga).get(f"/nights/{night.pk}/desk/").text
    choose(night, "rematch", club.ana)
    (own,) = api(club.ana).get(f"/api/v1/nights/{night.pk}/").data["own"]
    assert "as soon as Ben taps Rematch too" in own["why_waiting"][0]


def test_a_rematch_is_not_promised_with_someone_who_cannot_tap_it(club):
    night = club.night(club.ana, club.kid)
    seat(club, night, club.ana, club.kid)
    finish(club, night)
    assert "ask the organizer to pair you by hand" in why_waiting(night, club.ana)


def test_the_repeat_cap_and_juniors_apart_are_given_as_reasons(club):
    for hours in 3, 2, 1:
        club.play(club.ana, club.ben, at=ago(hours=hours))
    club.castle.memberships.filter(player=club.kid).update(is_junior=True)
    night = club.night(club.ana, club.ben, club.kid, mode="continuous", juniors_apart=True)
    assert "Another game with Ben would not count" in why_waiting(night, club.ana)
    assert "juniors are paired only with juniors" in why_waiting(night, club.kid)


@pytest.mark.parametrize("mode", ["rounds", "continuous"])
def test_being_kept_apart_changes_no_word_that_a_player_reads(club, mode):
    night = club.night(club.ana, club.ben, mode=mode)
    before = why_waiting(night, club.ana)
    keep_apart(actor=club.olga, castle=club.castle, first=club.ana, second=club.ben)
    assert why_waiting(night, club.ana) == before
    assert pairing.is_pairing_stuck(Room(night))


def test_whoever_sits_a_round_out_is_told(club):
    night = club.night(club.ana, club.ben, club.cat)
    pairing.pair_waiting(actor=club.olga, night=night)
    assert "no board for you in this round" in why_waiting(night, *waiting(night))


@pytest.mark.both_databases
def test_changing_from_rounds_to_continuous_keeps_the_queue(club, evening):
    night = club.night(club.ana, club.ben, club.cat, club.dan)
    pairing.pair_waiting(actor=club.olga, night=night)
    finish(club, night)
    queue = [(each.player, each.since) for each in Room(night).waiting]
    evening.shift(timedelta(minutes=5))

    change_night(actor=club.olga, night=night, mode="continuous")

    assert [(each.player, each.since) for each in Room(night).waiting] == queue
    tasks.advance_open_nights()
    assert len(tables(night)) == 2


def test_opponent_not_here_asks_first_and_tells_the_other_player_why(club):
    night = club.night(club.ana, club.ben)
    game, ana = seat(club, night, club.ana, club.ben), browser(club.ana)
    path = f"/nights/{night.pk}/players/{club.ana.pk}/opponent-not-here/"
    assert f'href="{path}?game={game.pk}"' in lobby(club.ana, night)
    assert "Yes, Ben is not here" in ana.get(path, {"game": game.pk}).text
    assert browser(club.cat).get(path, {"game": game.pk}).status_code == 403
    assert tables(night)

    ana.post(path, {"game": game.pk})

    assert (told(club.ana), told(club.ben)) == ([], ["not_at_board"])
    for page in lobby(club.ben, night), browser(club.ben).get("/").text:
        assert "Ana did not find you at board 1" in page
    assert "or was called off" in ana.get(path, {"game": game.pk}, follow=True).text


def test_someone_whose_opponent_is_paired_by_hand_is_told_until_their_next_board(club):
    night = club.night(club.ana, club.ben, club.cat, club.dan)
    seat(club, night, club.ana, club.ben)
    seat(club, night, club.ana, club.cat)
    assert ["changed the pairings" in lobby(each, night) for each in (club.ana, club.ben)] == [False, True]
    seat(club, night, club.ben, club.dan)
    assert "changed the pairings" not in lobby(club.ben, night)


@pytest.mark.both_databases
@pytest.mark.parametrize(("when", "is_told"), [("before", True), ("after", False), ("in any order", True)])
def test_a_tournament_game_after_a_call_off_is_a_next_board_too(club, evening, when, is_told):
    night = club.night(club.ana, club.ben, club.cat, club.dan)
    rules = {"system_name": "round_robin", "is_any_order": when == "in any order"}
    event = Event(club, [club.ben, club.dan], **rules)
    if when == "before":
        event.play()
    evening.shift(60)
    seat(club, night, club.ana, club.ben)
    seat(club, night, club.ana, club.cat)
    evening.shift(60)
    if when == "after":
        event.play()
    elif when == "in any order":
        event.pair()

    for page in lobby(club.ben, night), browser(club.ben).get("/").text:
        assert ("changed the pairings" in page) == is_told


def test_a_break_after_this_shows_outlasts_a_swap_and_can_be_cancelled(club):
    night = club.night(club.ana, club.ben, club.cat)
    seat(club, night, club.ana, club.ben)
    version = Room(night).version
    choose(night, "break", club.ana)
    assert Room(night).version != version
    pairing.swap_players(actor=club.olga, night=night, first=club.ben, second=club.cat)
    assert "Cancel the break" in lobby(club.ana, night)
    assert "Playing, then a break" in browser(club.olga).get(f"/nights/{night.pk}/desk/").text
    assert api(club.ana).get(f"/api/v1/nights/{night.pk}/").data["people"][0]["breaks_after_game"]

    choose(night, "ready", club.ana)

    assert "Break after this" in lobby(club.ana, night)
    finish(club, night)
    assert club.ana in waiting(night)


@pytest.mark.parametrize("state", ["ready", "rematch", "break"])
def test_nobody_is_in_two_nights_of_one_evening(club, state):
    chess, go = club.night(club.ana, club.ben, club.cat), open_go_night(club)
    seat(club, chess, club.ana, club.ben)
    with pytest.raises(ValidationError, match=r"Ana is at board 1 \(Chess\)"):
        choose(go, state, club.ana)
    choose(go, state, club.cat)
    assert [[each.player for each in Room(night).present] for night in (chess, go)] == [
        [club.ana, club.ben],
        [club.cat],
    ]


def test_reopening_a_night_gives_no_second_board_to_someone_who_has_moved_on(club):
    chess, go = club.night(club.ana, club.ben), open_go_night(club)
    seat(club, chess, club.ana, club.ben)
    close_night(actor=club.olga, night=chess)
    choose(go, "ready", club.ana)
    assert tables(open_night(actor=club.olga, castle=club.castle, discipline="chess")) == set()


@pytest.mark.both_databases
def test_being_paired_in_chess_while_checking_in_for_go_leaves_one_place(club):
    go = open_go_night(club)
    for _try in range(8):
        chess = club.night(club.ana, club.ben)
        olga, ana = browser(club.olga), browser(club.ana)
        at_once(
            lambda: olga.post(f"/nights/{chess.pk}/pair/"),  # noqa: B023
            lambda: ana.post(f"/nights/{go.pk}/players/{club.ana.pk}/", {"state": "ready"}),  # noqa: B023
        )
        assert (bool(tables(chess)), Room(chess).stranded) == (not waiting(go), [])
        choose(chess, "left", club.ben)


def test_a_late_result_on_a_called_off_board_is_no_second_board(club):
    night = club.night(club.ana, club.ben, club.cat)
    old, new = seat(club, night, club.ana, club.ben), seat(club, night, club.ana, club.cat)

    report_result(actor=club.ben, game=old, changes=Changes(club.ben))

    page = browser(club.ana).get(night.get_absolute_url())
    assert [board.game for board, _seat in page.context["places"][0].to_report] == [new]
    assert "Ben says" in page.text
    assert (tables(night), waiting(night)) == ({frozenset([club.ana, club.cat])}, {club.ben})


def test_a_board_whose_record_is_removed_does_not_come_back_beside_a_newer_one(club):
    night = club.night(club.ana, club.ben, club.cat)
    old = seat(club, night, club.ana, club.ben)
    report_result(actor=club.ana, game=old, changes=Changes(club.ana))
    seat(club, night, club.ana, club.cat)
    old.record.all().delete()

    assert tables(night) == {frozenset([club.ana, club.cat])}
    pairing.pair_automatically(night)
    assert Game.objects.get(pk=old.pk).is_called_off
    assert night.attendance.get(player=club.ana).state == "playing"
