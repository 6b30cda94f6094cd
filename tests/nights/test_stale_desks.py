"""Desk forms that are sent after the night has changed."""

import pytest
from django.core.exceptions import ValidationError

from accounts.models import Player
from castles.models import Castle
from nights.night_settings import change_night
from nights.pairing import pair_waiting
from nights.room import Room
from tests.club import browser
from tests.nights.steps import choose, finish, seat, shown_on
from tests.threads import at_once


def test_pair_asks_if_another_organizer_has_paired_that_round(club):
    night, olga = club.night(club.ana, club.ben, club.cat, club.dan), browser(club.olga)
    shown = shown_on(olga.get(f"/nights/{night.pk}/desk/"))
    pair_waiting(actor=club.olga, night=night)
    finish(club, night)

    question = olga.post(f"/nights/{night.pk}/pair/", {"shown": shown})

    assert (question.status_code, night.boards.count()) == (409, 2)
    assert "starts round 2" in question.text
    olga.post(f"/nights/{night.pk}/pair/", {"shown": shown_on(question)})
    assert night.boards.count() == 4


@pytest.mark.both_databases
def test_a_new_arrival_is_no_reason_to_ask_but_a_second_tap_at_once_is(club):
    night = club.night(club.ana, club.ben, club.cat)
    sent = {"shown": shown_on(browser(club.olga).get(f"/nights/{night.pk}/desk/"))}
    choose(night, "ready", club.dan)
    replies = at_once(*[lambda: browser(club.olga).post(f"/nights/{night.pk}/pair/", sent)] * 2)
    assert sorted(each.status_code for each in replies) == [302, 409]


@pytest.mark.parametrize("page", ["swap", "pair-by-hand"])
def test_rearranging_asks_only_about_the_two_who_were_chosen(club, page):
    night, olga = club.night(club.ana, club.ben, club.cat, club.dan), browser(club.olga)
    seat(club, night, club.ana, club.ben)
    path = f"/nights/{night.pk}/{page}/"
    sent = {"shown": shown_on(olga.get(path)), "first": club.ben.pk, "second": club.ana.pk}
    seat(club, night, club.cat, club.dan)

    first, second = olga.post(path, sent), olga.post(path, sent)

    assert (first.status_code, second.status_code) == (302, 409)
    assert "Ana is at board 1: Ben – Ana" in second.text
    assert Room(night).board_of(club.ana).game.players == (club.ben, club.ana)


def test_how_to_pair_does_not_overwrite_a_newer_choice(club):
    night, olga = club.night(), browser(club.olga)
    path = f"/nights/{night.pk}/settings/"
    sent = {"shown": shown_on(olga.get(path)), "mode": "rounds", "juniors_apart": "on"}
    change_night(actor=club.olga, night=night, mode="continuous")
    question = olga.post(path, sent)
    assert (question.status_code, "Continuously" in question.text) == (409, True)
    assert olga.post(path, sent | {"shown": shown_on(question)}).status_code == 302


def test_a_closed_castle_offers_and_opens_no_night(club):
    Castle.objects.update(is_closed=True)
    olga = browser(club.olga)
    assert "Open the club night" not in olga.get("/").text
    assert "Rooks is closed" in olga.post("/c/rooks/open-night/", follow=True).text
    assert not club.castle.nights.exists()


def test_a_player_who_has_just_been_merged_is_not_checked_in(club):
    night = club.night()
    Player.objects.filter(pk=club.ana.pk).update(gone="merged")
    with pytest.raises(ValidationError, match="merged or erased"):
        choose(night, "ready", club.ana)
