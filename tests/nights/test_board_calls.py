"""Which boards an open page puts in its title."""

import re
from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from nights.attendance import report_absent_opponent, set_attendance
from nights.board_calls import fetch_board_calls
from nights.pairing import pair_waiting
from tests.club import browser
from tests.tournaments.steps import Event, report


def read_calls(player, *paths):
    """Return the boards in the title, after checking that all the pages agree, on the keys too."""
    found = set()
    for path in paths:
        html = browser(player).get(path).text
        title = " ".join(re.search("<title>(.*?)</title>", html, re.DOTALL)[1].split())
        boards = tuple(part for part in title.split(" · ") if re.match(r"Board \d", part))
        keys = tuple(re.findall('data-call="(.*?)"', html))
        assert len(keys) == len(boards)
        found.add((boards, keys))
    assert len(found) == 1
    return list(boards)


def list_pages(night, event):
    section = event.section
    return [
        "/",
        night.get_absolute_url(),
        reverse("night_boards", args=[night.pk]),
        section.get_absolute_url(),
        reverse("crosstable", args=[section.pk]),
        reverse("entrant", args=[section.entrants.first().pk]),
    ]


def test_a_pair_that_gets_its_board_back_is_called_again(evening, club):
    night, keys = club.night(club.ana, club.ben), []
    for _ in range(2):
        set_attendance(actor=club.ben, night=night, player=club.ben, state="ready")
        pair_waiting(actor=club.olga, night=night)
        keys += [call.key for call in fetch_board_calls(club.ana)]
        report_absent_opponent(
            actor=club.ana, night=night, player=club.ana, game_id=night.boards.get().game_id
        )
    assert len(set(keys)) == 2


def test_a_casual_board_is_on_every_waiting_page_until_it_is_called_off(evening, club):
    night = club.night(club.ana, club.ben)
    pages = list_pages(night, Event(club, [club.cat, club.dan]))
    assert read_calls(club.ana, *pages) == []

    pair_waiting(actor=club.olga, night=night)
    assert read_calls(club.ana, *pages) == ["Board 1"]
    assert read_calls(club.cat, *pages) == []

    set_attendance(actor=club.ben, night=night, player=club.ben, state="left")
    assert read_calls(club.ana, *pages) == []


def test_a_guardian_has_the_wards_board_after_their_own(evening, club):
    club.ana.wards.add(club.kid)
    event = Event(club, [club.kid, club.ana], rounds=1)
    event.pair()

    assert read_calls(club.ana, *list_pages(club.night(), event)) == ["Board 1", f"Board 1: {club.kid}"]


def test_a_tournament_board_ends_with_the_opponents_report(evening, club):
    event = Event(club, [club.ana, club.ben], rounds=1)
    event.pair()
    pages = list_pages(club.night(), event)
    assert read_calls(club.ana, *pages) == ["Board 1"]

    report(event.board_of(club.ana).game, club.ben, club.ben)

    assert read_calls(club.ana, *pages) == []


def test_a_round_that_is_published_early_is_called_on_its_day(evening, club):
    event = Event(club, [club.ana, club.ben], rounds=1)
    event.section.rounds.update(day=club.castle.day_of(timezone.now()) + timedelta(days=1))
    event.pair()
    pages = "/", event.section.get_absolute_url()
    assert read_calls(club.ana, *pages) == []

    evening.shift(timedelta(days=1))

    assert read_calls(club.ana, *pages) == ["Board 1"]


def test_home_offers_the_sound_only_to_those_who_may_yet_get_a_tournament_board(club):
    event = Event(club, [club.ana, club.ben], rounds=1)

    def is_offered(player):
        page = browser(player).get("/").text
        assert event.tournament.name in page
        return "Sound and vibrate" in page

    assert [is_offered(each) for each in (club.ana, club.cat, club.olga)] == [True, False, False]
    event.play()
    assert not is_offered(club.ana)
