"""An open page announces a new board, and the TV stays awake."""

import pytest
from django.db import transaction
from django.urls import reverse
from playwright.sync_api import expect

from nights.attendance import set_attendance
from nights.desk_results import enter_result
from nights.models import Board
from nights.pairing import pair_waiting
from nights.tv_links import make_screen
from tests.tournaments.steps import Event

NOTES_IN_A_CHIME = 3
# Counts the real calls. Chromium without a screen never hides a tab, so `hide` stands in for that.
LISTEN = """
    Object.assign(window, { notes: 0, vibrations: 0 });
    const { start } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function (at) { notes++; start.call(this, at); };
    navigator.vibrate = () => vibrations++;
    window.hide = (value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    };
"""
# Ends after any chime that the poll has caused, because timers run in order.
POLL = """() => new Promise((done) => {
    document.addEventListener("htmx:afterRequest", () => setTimeout(done, 300), { once: true });
    htmx.trigger("#live", "poll");
})"""


def wait_on(phone, path, page=None):
    phone.context.add_init_script(LISTEN)
    page = page or phone.page
    page.goto(path)
    page.locator("h1").tap()
    expect(page.get_by_text("Tap this page once")).to_be_hidden()
    return page


def count_chimes(page):
    """Poll, and return how often the page has sounded and vibrated."""
    page.evaluate(POLL)
    return page.evaluate(f"[notes / {NOTES_IN_A_CHIME}, vibrations]")


def test_the_lobby_chimes_once_for_a_board_and_has_it_in_its_title_until_it_ends(evening, club, phone):
    night = club.night(club.ana, club.ben)
    ana = phone(club.ana)
    page = wait_on(ana, night.get_absolute_url())
    ana.check()
    assert count_chimes(page) == [0, 0]

    pair_waiting(actor=club.olga, night=night)
    assert count_chimes(page) == [1, 1]
    assert page.title() == "Board 1 · Club night · Rookery"
    set_attendance(actor=club.ana, night=night, player=club.ana, state="break")
    assert count_chimes(page) == [1, 1]
    page.reload()
    assert count_chimes(page) == [0, 0]

    enter_result(actor=club.olga, night=night, game=night.boards.get().game, winner=club.ana)
    assert count_chimes(page) == [0, 0]
    assert page.title() == "Club night · Rookery"


def test_two_tabs_chime_once_between_them(evening, club, phone):
    night = club.night(club.ana, club.ben)
    ana = phone(club.ana)
    tabs = [wait_on(ana, night.get_absolute_url()), wait_on(ana, "/", ana.context.new_page())]

    pair_waiting(actor=club.olga, night=night)
    for tab in tabs:
        tab.evaluate("htmx.trigger('#live', 'poll')")

    for tab in tabs:
        expect(tab.locator("[data-call]")).to_be_attached()
    assert sorted(count_chimes(tab) for tab in tabs) == [[0, 0], [1, 1]]
    assert [tab.title() for tab in tabs] == ["Board 1 · Club night · Rookery", "Board 1 · Home · Rookery"]


def test_the_switch_is_remembered_and_turning_it_on_plays_a_sample(evening, club, phone):
    night = club.night(club.ana, club.ben)
    page = wait_on(phone(club.ana), "/")
    switch = page.get_by_role("switch", name="Sound and vibrate for a new board")
    switch.uncheck()
    page.goto(night.get_absolute_url())

    pair_waiting(actor=club.olga, night=night)

    assert count_chimes(page) == [0, 0]
    assert page.title().startswith("Board 1")
    expect(switch).not_to_be_checked()
    switch.check()
    assert count_chimes(page) == [1, 1]


def test_a_hidden_tab_learns_of_its_board_without_waiting_a_minute(evening, club, phone):
    night = club.night(club.ana, club.ben)
    ana = phone(club.ana)
    ana.page.clock.install()
    page = wait_on(ana, night.get_absolute_url())
    page.evaluate("hide(true)")
    pair_waiting(actor=club.olga, night=night)

    page.clock.fast_forward(10_000)

    expect(page).to_have_title("Board 1 · Club night · Rookery")
    assert count_chimes(page)[0] == 1


@pytest.mark.parametrize("route", ["section", "crosstable"])
def test_a_tournaments_page_chimes_and_leads_to_the_board(evening, club, phone, route):
    event = Event(club, [club.ana, club.ben, club.cat, club.dan], rounds=3)
    event.play()
    ana = phone(club.ana)
    page = wait_on(ana, reverse(route, args=[event.section.pk]))

    event.pair()

    assert count_chimes(page) == [1, 1]
    number = event.board_of(club.ana).number
    assert page.title().startswith(f"Board {number} · ")
    ana.check().tap(f"You are on board {number}", "link").sees("I won")
    assert count_chimes(page) == [0, 0]


def test_home_hides_its_ratings_as_soon_as_a_board_arrives(evening, club, phone):
    event = Event(club, [club.ana, club.ben], system_name="round_robin")
    ana = phone(club.ana)
    expect(ana.page.locator("#home-own")).to_be_visible()

    event.draft()
    with transaction.atomic():
        event.publish()
        # The rest of the page comes last for this board.
        Board.objects.update(number=200)

    ana.sees("Board 200")
    expect(ana.page.locator("#home-own")).to_be_attached()
    expect(ana.page.locator("#home-own")).to_be_hidden()


def test_the_tv_takes_the_wake_lock_again_when_shown_and_works_without_one(club, phone):
    tv, path = phone(), make_screen(actor=club.olga, castle=club.castle).get_absolute_url()
    tv.context.add_init_script(
        LISTEN
        + "window.asked = []; WakeLock.prototype.request = async (kind) => { throw asked.push(kind); };"
    )
    page = tv.open(path).page

    assert page.evaluate("hide(true), asked") == ["screen"]
    assert page.evaluate("hide(false), asked") == ["screen", "screen"]
    page.evaluate("delete Navigator.prototype.wakeLock, hide(false)")
    assert page.evaluate("asked.length") == 2
    assert tv.errors == []
