"""Recaps, turnouts and farming hints."""

from dataclasses import replace
from datetime import timedelta

import pytest

from accounts.models import Player
from games.reports import report_result
from games.terms import Changes
from nights import recaps
from nights.open_and_close import close_night
from nights.recaps import build_recap
from ratings.visibility import get_shown_ratings
from tests.club import ago, api, browser, person
from tests.nights.steps import choose, give_guardian, open_go_night, seat
from tests.threads import worker_away


def number(player):
    return get_shown_ratings(player, "chess", [player])[player.pk].number


def page(player, night):
    return browser(player).get(f"/nights/{night.pk}/recap/").text


def test_a_night_with_the_fifth_game_counts_from_the_first_number_and_says_so(club):
    club.season(club.ana, 4, "0-1")
    night = club.night(club.ana)
    club.play(club.ana, club.ben, "0-1")
    first = number(club.ana)
    assert build_recap(club.ana, club.ana, night).change is None

    club.play(club.ana, club.cat)

    text = page(club.ana, night)
    assert f"which gave the first number: from {first} to {number(club.ana)}" in text
    assert "on the night" not in text
    sent = api(club.ana).get(f"/api/v1/nights/{night.pk}/players/{club.ana.pk}/recap/").data
    assert sent["change"] == number(club.ana) - first
    assert sent["span"] == {"start": first, "end": number(club.ana), "starts_at_first_number": True}


def test_a_later_game_elsewhere_is_not_part_of_the_night(club):
    club.season(club.ana, 5)
    night, before = club.night(club.ana), number(club.ana)
    club.play(club.ana, club.ben, "0-1", ago(hours=1))
    after = number(club.ana)
    club.play(club.admit(club.ana, club.elsewhere), club.otto, castle=club.elsewhere)
    assert f"on the night: from {before} to {after}" in page(club.ana, night)


def test_there_is_no_figure_across_a_game_at_another_castle(club):
    club.season(club.ana, 5)
    night = club.night(club.ana)
    club.play(club.ana, club.ben, at=ago(hours=3))
    club.play(club.admit(club.ana, club.elsewhere), club.otto, at=ago(hours=2), castle=club.elsewhere)
    club.play(club.ana, club.cat, at=ago(hours=1))
    assert build_recap(club.ana, club.ana, night).change is None


def test_there_is_no_figure_where_the_number_jumped_between_two_games(club):
    club.season(club.ana, 5)
    night = club.night(club.ana)
    for opponent in club.ben, club.cat:
        club.play(club.ana, opponent)
    first, second = build_recap(club.ana, club.ana, night).lines
    after_a_reset = replace(second.effect.after, number=second.effect.after.number + 300)
    assert recaps._find_span([first, second])
    assert not recaps._find_span([first, replace(second, effect=replace(second.effect, after=after_a_reset))])


def test_there_is_no_figure_while_a_game_is_being_rated_or_the_rating_is_hidden(club):
    club.season(club.kid, 5)
    parent, night = give_guardian(club.kid, person("Pam")), club.night()
    club.enter(club.kid, club.ben)
    assert build_recap(parent, club.kid, night).change is not None
    with worker_away():
        club.enter(club.kid, club.cat)
        assert build_recap(parent, club.kid, night).change is None
    club.enter(club.kid, club.dan)
    Player.objects.filter(pk=club.kid.pk).update(privacy="only_me", recovered_at=ago(days=1))
    assert build_recap(parent, club.kid, night).change is None


@pytest.mark.both_databases
def test_those_who_played_by_slip_are_counted_and_get_the_link(club):
    night = club.night(club.ana, club.kid)
    club.enter(club.ben, club.cat)
    report_result(actor=club.ben, game=club.add(club.ana, club.ben), changes=Changes("0-1"))
    close_night(actor=club.olga, night=night)

    assert "People: 4 · Games: 2 (not confirmed yet: 1)" in page(club.cat, night)
    has_link = ["/recap/" in browser(each).get("/").text for each in (club.ana, club.cat, club.dan)]
    assert has_link == [True, True, False]


def test_someone_who_played_chess_and_go_gets_both_recaps_for_three_days(club, evening):
    nights = club.night(club.ana), open_go_night(club)
    club.enter(club.ana, club.ben, discipline="go")
    for night in nights:
        close_night(actor=club.olga, night=night)
    home = browser(club.ana).get("/").text
    assert all(f"/nights/{night.pk}/recap/" in home for night in nights)
    assert all(f"Rooks ({name})" in home for name in ("Chess", "Go"))
    evening.shift(timedelta(days=3, minutes=1))
    assert "/recap/" not in browser(club.ana).get("/").text


def test_a_recap_leads_to_a_board_that_has_no_result(club):
    night = club.night(club.ana, club.ben)
    game = seat(club, night, club.ana, club.ben)
    choose(night, "left", club.ben)
    close_night(actor=club.olga, night=night)
    assert game.get_absolute_url() in page(club.ana, night)


@pytest.mark.both_databases
def test_attendance_is_kept_apart_by_discipline(club):
    club.enter(club.ana, club.ben, at=ago(weeks=1))
    club.night(club.cat)
    open_go_night(club)
    club.enter(club.ana, club.ben)
    club.enter(club.ana, club.dan, discipline="go")

    tonight = api(club.olga).get("/api/v1/castles/rooks/attendance/").data["results"][0]

    assert tonight == {
        "day": "2026-06-09",
        "people": 4,
        "newcomers": 2,
        "games": 2,
        "by_discipline": [
            {"discipline": "chess", "people": 3, "newcomers": 1, "games": 1},
            {"discipline": "go", "people": 2, "newcomers": 2, "games": 1},
        ],
    }
    in_go = browser(club.olga).get("/c/rooks/insights/", {"discipline": "go"})
    assert [(each.people, each.games) for each in in_go.context["turnouts"]] == [(2, 1)]
