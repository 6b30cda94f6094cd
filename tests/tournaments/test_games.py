"""A tournament's games among the others: casual ones, dates, late taps, corrections and the repeat cap."""

from datetime import date, timedelta

import pytest
from django.utils import timezone

from castles.castle_settings import change_castle
from games.duplicate_reports import SameGameOrRematchError
from games.models import Game
from games.reports import withdraw_report
from tests.club import ago, browser, counted
from tests.forms import form_at, form_in
from tests.tournaments.invariants import check_tournaments
from tests.tournaments.steps import Event, report
from tournaments import rounds, sections

pytestmark = pytest.mark.usefixtures("evening")
TODAY, NEXT_WEEK = date(2026, 6, 9), date(2026, 6, 16)


def start(club, **section):
    """Return a Keizer of Ana and Ben, and its board in round 1."""
    event = Event(club, [club.ana, club.ben], system_name="keizer", **section)
    event.pair()
    return event, event.board_of(club.ana)


def tap(player, game, **fields):
    """Send "I won" from the player's phone."""
    return browser(player).post(f"/games/{game.pk}/report/", {"result": player.pk, **fields})


def stored(game):
    return Game.objects.get(pk=game.pk)


@pytest.mark.parametrize("outcome", ["no_result", "postponed"])
def test_a_game_between_two_who_have_a_board_is_asked_about(club, outcome):
    event, board = start(club)
    event.decide(board, outcome)
    with pytest.raises(SameGameOrRematchError) as question:
        club.add(club.ana, club.ben, rematch_of=0)
    assert question.value.games == [board.game]

    casual = club.agree(club.ben, club.add(club.ana, club.ben, rematch_of=board.game.pk))
    assert (casual.panel, event.outcome(board)) == (None, outcome)

    club.agree(club.ben, club.add(club.ana, club.ben, "1/2-1/2", same_as=board.game.pk))
    assert (event.outcome(board), counted(club.ana)) == ("draw", 2)


def test_each_slip_of_two_who_have_a_board_is_asked_about(club):
    event, board = start(club)
    pile = {"0-first": "Ana", "0-second": "Ben", "0-result": "1-0"}
    pile |= {"1-first": "Ana", "1-second": "Ben", "1-result": "1/2-1/2"}
    page = form_at(browser(club.olga), "/c/rooks/slips/", "Enter them").send(**pile)
    assert (Game.objects.get().status, "Club Championship" in page.text) == ("unreported", True)

    page = form_in(page, "Enter them").send(**pile, **{"0-answer": f"after-{board.game.pk}"})
    assert (event.outcome(board), Game.objects.count()) == ("no_result", 2)

    form_in(page, "Enter them").send(**{"1-answer": f"same-{board.game.pk}"})
    assert (event.outcome(board), Game.objects.count()) == ("draw", 2)


def test_a_game_in_another_discipline_is_not_asked_about(club):
    change_castle(actor=club.olga, castle=club.castle, disciplines=["chess", "go"])
    _event, board = start(club, tournament={"discipline": "go"})

    assert club.add(club.ana, club.ben, discipline="chess", rematch_of=0) != board.game
    assert (board.game.discipline, stored(board.game).status) == ("go", "unreported")


def test_a_postponed_game_is_dated_when_it_is_played_and_keeps_its_round(club, evening):
    event, board = start(club)
    event.decide(board, "postponed")
    evening.shift(timedelta(days=7))
    report(board.game, club.ana, club.ana)
    evening.shift(timedelta(days=1))
    report(board.game, club.ana, club.ben)

    game = stored(board.game)
    assert (game.status, game.day, game.schedule, game.pairing.round.number) == (
        "confirmed",
        NEXT_WEEK,
        "",
        1,
    )
    assert list(event.points()) == ["Ana", "Ben"]


def test_a_phone_that_was_offline_dates_a_postponed_game_by_the_tap(club, evening):
    event, board = start(club)
    event.decide(board, "postponed")
    evening.shift(timedelta(days=9))
    tap(club.ana, board.game, waited=2 * 24 * 3600)

    assert abs(stored(board.game).played_at - ago(days=2)) < timedelta(minutes=1)


@pytest.mark.parametrize("section", [{}, {"days": [NEXT_WEEK]}])
def test_a_wrong_tap_that_is_withdrawn_does_not_date_a_game(club, evening, section):
    event, board = start(club, **section)
    if not section:
        event.decide(board, "postponed")
    report(board.game, club.ana, club.ana)
    withdraw_report(actor=club.ana, game=board.game)
    evening.shift(timedelta(days=7))
    report(board.game, club.ben, club.ana, club.ben)

    assert (stored(board.game).status, stored(board.game).day) == ("confirmed", NEXT_WEEK)


@pytest.mark.parametrize(("reported_after", "played_after"), [(2, 2), (7, 7), (20, 7)])
def test_a_game_of_a_later_day_is_dated_that_day_unless_it_is_played_early(
    club, evening, reported_after, played_after
):
    _event, board = start(club, days=[NEXT_WEEK])
    assert club.ana.notices.filter(outcome="paired").exists()
    evening.shift(timedelta(days=reported_after))
    tap(club.ana, board.game, waited=60)
    club.agree(club.ben, board.game)

    game = stored(board.game)
    assert (game.status, game.day) == ("confirmed", TODAY + timedelta(days=played_after))
    assert game.played_at <= timezone.now()


def test_a_new_date_for_a_published_round_moves_its_games(club, evening):
    event, board = start(club)
    sections.change_section(actor=club.olga, section=event.section, days=[NEXT_WEEK])
    evening.shift(timedelta(days=7))
    event.decide(board, "draw")

    assert stored(board.game).day == NEXT_WEEK


def test_withdrawing_forfeits_the_game_of_a_later_day(club):
    event, board = start(club, days=[NEXT_WEEK])
    event.withdraw(board.first.player)

    assert (event.outcome(board), Game.objects.count()) == ("first_forfeited", 0)


def test_a_late_tap_on_a_forfeited_board_is_only_a_request(club):
    event, board = start(club)
    event.decide(board, "both_forfeited")
    report(board.game, club.ana, club.ana)

    assert (event.outcome(board), counted(club.ana)) == ("both_forfeited", 0)
    assert list(browser(club.olga).get("/inbox/").context["page"]) == [board.game]
    club.agree(club.ben, board.game)
    assert (list(event.points()), counted(club.ana)) == (["Ana", "Ben"], 1)


def test_a_late_tap_on_a_board_that_was_taken_back_reaches_no_other_game(club):
    event, board = start(club)
    old_game = board.game
    rounds.take_back_round(actor=club.olga, round_=event.round(1))
    event.publish()

    assert tap(club.ana, old_game).status_code == 404
    assert Game.objects.get().status == "unreported"


def test_a_repeat_counts_in_the_standings_and_not_in_the_ratings(club):
    for hours in 3, 2, 1:
        club.enter(club.ana, club.ben, at=ago(hours=hours))
    event = Event(club, [club.ana, club.ben], system_name="round_robin")
    event.play()

    assert (event.points(), counted(club.ana)) == ({"Ana": 1, "Ben": 0}, 3)


def test_a_correction_that_swaps_colours_keeps_the_winner(club):
    event = Event(club, [club.ana, club.ben], system_name="round_robin", settings={"cycles": 2})
    event.play()
    board = event.board_of(club.ana)
    club.correct(board.game, first=club.ben)
    assert (event.outcome(board), event.points()) == ("second_won", {"Ana": 1, "Ben": 0})

    for outcome, winner in ("first_won", "Ben"), ("first_forfeited", "Ana"):
        event.decide(board, outcome)
        assert (event.outcome(board), event.points()[winner]) == (outcome, 1)
    event.pair()
    assert event.pairs(2) == [(club.ana, club.ben)]


def test_a_correction_that_replaces_a_player_opens_the_board_again(club):
    event = Event(club, [club.ana, club.ben], system_name="round_robin")
    event.play()
    board = event.board_of(club.ana)
    club.correct(board.game, second=club.cat)
    assert event.outcome(board) == "no_result"

    event.decide(board, "second_won")
    assert event.points() == {"Ben": 1, "Ana": 0}
    assert [*map(counted, (club.ana, club.ben, club.cat))] == [2, 1, 1]
    check_tournaments()
