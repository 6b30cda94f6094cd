"""A tournament's pages on a phone, on the TV and on paper."""

import re

from django.urls import reverse
from django.utils import timezone

from nights.tv_links import make_screen
from tests.tournaments.large_fields import make_large_event

LOWEST_EDGE = """Math.max(
    ...[...document.querySelectorAll("td")].map((each) => each.getBoundingClientRect().bottom))"""
# A4 is the narrower paper. This is its width between the margins, in CSS pixels.
PAPER = {"width": 703, "height": 1000}


def test_members_pages_fit_a_phone(evening, club, phone):
    event = make_large_event(club, 7, 3)

    ana = phone(club.ana).open(event.section.get_absolute_url()).sees("Winners").check()
    ana.tap("Rounds", "link").sees("Bye").check()
    ana.tap("Crosstable", "link").sees("opponent’s row").check()
    ana.tap(str(event.section.entrants.first()), "link").sees("Buchholz").check()


def test_a_full_slide_of_each_kind_fits_a_720p_screen(evening, club, phone):
    make_large_event(club, 56, 2, open_boards=5)
    path = make_screen(actor=club.olga, castle=club.castle).get_absolute_url()
    tv, kinds = phone(viewport={"width": 1280, "height": 720}), set()
    evening.move_to(timezone.now(), tick=False)

    for _turn in range(5):
        assert tv.open(path).page.evaluate(LOWEST_EDGE) <= 720
        kinds.add(tv.page.locator(".slide").get_attribute("class").split()[1])
        evening.shift(9)

    assert kinds == {"pairings", "results", "standings"}
    tv.check()


def test_the_printouts_of_89_players_and_9_rounds_fit_a4_and_letter(evening, club, phone):
    section = make_large_event(club, 89, 9).section
    page = phone(club.olga, viewport=PAPER).page
    page.emulate_media(media="print")

    for route, arguments, most_pages in [
        ("print_pairings", [9], 2),
        ("print_pairings_by_name", [9], 3),
        ("print_slips", [9], 5),
        ("print_standings", [], 3),
        ("print_crosstable", [], 2),
    ]:
        page.goto(reverse(route, args=[section.pk, *arguments]))
        assert page.evaluate("document.documentElement.scrollWidth") <= PAPER["width"], route
        for paper in "A4", "Letter":
            assert 1 <= len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) <= most_pages, (
                route,
                paper,
            )
