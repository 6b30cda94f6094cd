"""What members see of a tournament: the list, a section's pages, the printouts and a player's page."""

import re
from datetime import date
from decimal import Decimal
from html import unescape
from unittest.mock import patch

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils.html import strip_tags

from accounts.models import Player
from nights.tv_links import make_screen
from ratings.models import Rating
from ratings.visibility import get_shown_ratings
from tests.club import api, browser, person
from tests.tournaments.large_fields import make_large_event
from tests.tournaments.steps import Event
from tournaments import entries, listings
from tournaments.crosstables import build_crosstable
from tournaments.entrant_cards import build_entrant_card
from tournaments.models import Entrant
from tournaments.player_tournaments import get_played_entries, list_played_tournaments
from tournaments.sections import add_section
from tournaments.systems.swiss import Swiss

pytestmark = pytest.mark.usefixtures("evening")


def read(viewer, route, *arguments):
    """Return the words of a page's main part."""
    response = browser(viewer).get(reverse(route, args=arguments))
    assert response.status_code == 200
    return " ".join(unescape(strip_tags(response.text.split("<main")[-1].replace("<", " <"))).split())


def list_routes(event):
    section = event.section.pk
    of_round = "round", "print_pairings", "print_pairings_by_name", "print_slips"
    return [
        ("tournaments", event.club.castle.slug),
        ("tournament", event.tournament.pk),
        *((name, section) for name in ("section", "crosstable", "print_standings", "print_crosstable")),
        *((name, section, 1) for name in of_round),
        ("entrant", event.section.entrants.last().pk),
    ]


def four(club):
    """Return four members in an order of seed that is not the order of their names."""
    return [club.dan, club.ben, club.cat, club.ana]


def test_the_list_goes_by_stage_with_each_kind_size_and_dates(club):
    Event(club, four(club), name="Winter Cup", rounds=1).play()
    Event(club, four(club), name="Spring Ladder", system_name="keizer").play()
    Event(club, [club.ana], name="Summer Open", rounds=2, days=[date(2026, 7, 1), date(2026, 7, 8)])
    Event(club, four(club), name="Last Blitz", rounds=1).pair()

    text = read(club.ana, "tournaments", club.castle.slug)

    text = text.replace("Tournament Kind Dates Entrants ", "")
    assert "Open for entries Summer Open Swiss · 1 entrant 1 Jul – 8 Jul 2026 " in text
    assert "Swiss 1 Jul – 8 Jul 2026 1 Under way Last Blitz" in text
    assert "Keizer Tue 9 Jun 2026 4 Finished Winter Cup" in text


def test_a_closed_castle_has_no_tournament_under_way_or_open_for_entries(club):
    Event(club, four(club), name="Winter Cup", rounds=1).play()
    Event(club, four(club), name="Last Blitz").play()
    Event(club, [club.ana], name="Summer Open")
    club.castle.is_closed = True
    club.castle.save()

    listed = read(club.ana, "tournaments", club.castle.slug)
    played = read(club.ana, "player_tournaments", club.ana.pk)

    assert listed.index("Finished") < listed.index("Winter Cup") < listed.index("Not finished")
    assert listed.index("Not finished") < min(listed.index("Last Blitz"), listed.index("Summer Open"))
    assert played.count("Not finished") == 1
    for text in listed, played, read(club.ana, "player", club.ana.pk):
        assert "Under way" not in text
        assert "Open for entries" not in text


def test_an_empty_list_says_what_to_do(club):
    assert "New tournament" in read(club.olga, "tournaments", club.castle.slug)
    assert "When an organizer makes one" in read(club.ana, "tournaments", club.castle.slug)


def test_a_guardian_who_is_no_member_enters_only_their_ward(club):
    parent, event = person("Pat"), Event(club)
    Player.objects.filter(pk=club.kid.pk).update(guardian=parent)

    assert "Club Championship" in read(parent, "tournaments", club.castle.slug)
    page = browser(parent).get(event.section.get_absolute_url()).text
    assert re.findall(r"/enter/(\d+)/", page) == [str(club.kid.pk)]

    entry = reverse("entry", args=[event.enter(club.kid).pk])
    page = browser(parent).get(event.section.get_absolute_url()).text
    assert (entry in page, "/enter/" in page) == (True, False)


def test_only_those_who_may_run_it_get_a_link_to_the_desk(club):
    section = Event(club).section
    desk = reverse("section_desk", args=[section.pk])

    assert desk in browser(club.olga).get(section.get_absolute_url()).text
    assert desk not in browser(club.ana).get(section.get_absolute_url()).text


def test_a_tournament_of_two_sections_offers_only_those_that_one_can_enter(club):
    event = Event(club, [club.ana])
    add_section(actor=club.olga, tournament=event.tournament, name="Juniors", juniors_only=True)

    def list_offers(viewer):
        page = browser(viewer).get(event.tournament.get_absolute_url()).text
        return re.findall(r"/sections/(\d+)/enter/", page)

    assert (list_offers(club.ana), list_offers(club.ben)) == ([], [str(event.section.pk)])


def test_entrants_go_by_name_until_round_one_is_over(club):
    event = Event(club, four(club))
    assert "Entrants Ana Ben Cat Dan" in read(club.olga, "section", event.section.pk)

    event.pair()
    assert "Entrants Ana Ben Cat Dan" in read(club.olga, "section", event.section.pk)


def test_a_draft_shows_on_no_page(club):
    event = Event(club, four(club))
    event.draft()

    for route in "round", "print_pairings", "print_pairings_by_name", "print_slips":
        text = read(club.olga, route, event.section.pk, 1)
        assert ("when they are published" in text, "Dan" in text) == (True, False)


def test_standings_mark_a_shared_place_and_a_withdrawal(club):
    event = Event(club, four(club))
    event.play()
    entries.withdraw_entrant(actor=club.cat, entrant=event.entrant(club.cat))

    text = read(club.ana, "section", event.section.pk)

    assert re.findall(r"(\d=) (\w+)( Withdrawn)? (\d)", text) == [
        ("1=", "Ben", "", "1"),
        ("1=", "Dan", "", "1"),
        ("3=", "Ana", "", "0"),
        ("3=", "Cat", " Withdrawn", "0"),
    ]


def test_the_winners_are_named_once_the_last_board_is_decided(club):
    event = Event(club, four(club), rounds=2, class_prizes=["1975"])
    event.play()
    last = event.pair()
    assert "Winners" not in read(club.ana, "section", event.section.pk)

    event.finish(last)
    for route in "section", "print_standings":
        text = read(club.ana, route, event.section.pk)
        assert "Winners First Dan" in text
        assert "Best up to 1975 Ana" in text


def test_a_crosstable_names_opponents_by_their_row(club):
    event = Event(club, four(club))
    event.play()

    rows = build_crosstable(event.section, event.table).rows

    assert [(str(row.standing.entrant), row.cells[0].mark, row.cells[0].note[0]) for row in rows] == [
        ("Ben", "1", "3"),
        ("Dan", "1", "4"),
        ("Ana", "0", "1"),
        ("Cat", "0", "2"),
    ]


def test_a_round_robin_has_a_column_for_each_opponent(club):
    event = Event(club, four(club), system_name="round_robin")
    event.play(3)

    crosstable = build_crosstable(event.section, event.table)

    assert ["".join(cell.mark or "x" for cell in row.cells) for row in crosstable.rows] == [
        "x111",
        "0x11",
        "00x1",
        "000x",
    ]
    assert [list(part.headings) for part in crosstable.split(3)] == [[1, 2, 3], [4]]


def test_a_card_explains_each_tiebreak(club):
    event = Event(club, four(club))
    event.play(2)

    text = read(club.ana, "entrant", event.entrant(club.dan).pk)

    assert "Place 1 Points 2 Games 2" in text
    assert "Buchholz (BH) 2 The sum of your opponents’ scores." in text


def test_a_keizer_card_adds_up_to_the_score_for_its_entrant_and_the_arbiters(club):
    event = Event(club, [*four(club), club.kid], system_name="keizer")
    event.finish(event.pair(absent=[club.kid]))
    event.play()

    for entrant in event.section.entrants.all():
        card = build_entrant_card(entrant, event.table)
        assert [row.line.round for row in card.sum_rows] == [None, 1, 2]
        assert float(sum(row.line.points for row in card.sum_rows)) == event.points()[str(entrant)]
    for viewer, sees_sum in (club.dan, True), (club.ana, False), (club.olga, True):
        text = read(viewer, "entrant", event.entrant(club.dan).pk)
        assert ("100% of the opponent’s value" in text) == sees_sum


@pytest.mark.parametrize(
    ("scores", "texts"),
    [(["0", "0.5", "3.5", None], ["0", "½", "3½", "–"]), (["12.25", "3"], ["12.25", "3.00"])],
)
def test_a_column_of_scores_is_written_one_way(scores, texts):
    assert listings.format_scores([each and Decimal(each) for each in scores]) == texts


@pytest.mark.parametrize("system", ["swiss", "round_robin", "keizer"])
def test_no_page_shows_a_rating_a_given_number_or_a_starting_number(club, evening, system):
    club.season(club.ana, 5, opponents=[club.ben])
    Player.objects.filter(pk=club.ana.pk).update(privacy="only_me")
    tiebreaks = [] if system == "keizer" else ["ARO", "SB"]
    event = Event(club, four(club), system_name=system, tiebreaks=tiebreaks)
    event.play()
    Rating.objects.update(rating=2873)
    for number, entrant in enumerate(event.section.entrants.all()):
        Entrant.objects.filter(pk=entrant.pk).update(seen_rating=2873, starting_number=7770 + number)
    event.pair()
    screen = make_screen(actor=club.olga, castle=club.castle)

    texts = [read(viewer, *route) for viewer in (club.ana, club.olga) for route in list_routes(event)]
    standings = api(club.ana).get(f"/api/v1/sections/{event.section.pk}/standings/").json()
    assert {row["tiebreaks"].get("ARO") for row in standings["rows"]} == {None}
    for _turn in range(3):
        texts.append(read(None, "tv", screen.code))
        evening.shift(9)

    assert re.findall(r"2873|2000|19[789]0|777\d", " ".join(texts)) == []


def test_standings_are_worked_out_and_drawn_once_for_each_change(club):
    event = Event(club, four(club))
    event.play()
    event.pair()

    with (
        patch.object(Swiss, "rank", autospec=True, side_effect=Swiss.rank) as rank,
        patch.object(listings, "build_standings", wraps=listings.build_standings) as build,
    ):
        for board in event.boards(2):
            event.decide(board, "draw")
            for viewer in four(club):
                read(viewer, "section", event.section.pk)

    assert (rank.call_count, build.call_count) == (2, 2)


def test_a_poll_of_the_standings_takes_no_query_until_a_result(club, django_assert_num_queries):
    event = Event(club, four(club))
    event.play()
    event.pair()
    phone, path = browser(club.ana), event.section.get_absolute_url()
    version = {"version": phone.get(path)["X-Version"]}

    with django_assert_num_queries(0):
        assert phone.get(path, version).status_code == 204
    event.decide(event.boards(2)[0], "draw")
    assert "1 of 2 results" in phone.get(path, version).text


def test_queries_do_not_grow_with_the_field(club):
    def count_queries(event):
        counts = []
        for route in list_routes(event):
            with CaptureQueriesContext(connection) as queries:
                phone.get(reverse(route[0], args=route[1:]))
            counts.append(len(queries))
        return counts

    phone = browser(club.ana)
    phone.get("/")
    assert count_queries(make_large_event(club, 5, 2)) == count_queries(
        make_large_event(club, 41, 5, name="Big")
    )


def list_played(viewer, player):
    return list_played_tournaments(viewer, get_played_entries(viewer, player, "chess"))


def test_a_player_has_a_line_for_each_tournament_with_the_rating_after_it(club, evening):
    club.season(club.dan, 5, opponents=[club.ben])
    Event(club, four(club), rounds=2).play(2)
    Event(club, four(club), name="Not begun")
    after = get_shown_ratings(club.ana, "chess", [club.dan])[club.dan.pk]
    evening.shift(24 * 3600)
    club.enter(club.dan, club.kid, "0-1")

    [line] = list_played(club.ana, club.dan)

    assert (line.day, line.games, line.points, line.place) == (date(2026, 6, 9), 2, 2, 1)
    assert line.rating_after.number == after.number
    assert f"Place 1 of 4 Score 2 from 2 games {after.text}" in read(
        club.ana, "latest_tournaments", club.dan.pk
    )


def test_a_players_tournaments_keep_a_hidden_rating_and_another_castle_out(club):
    club.season(club.dan, 5, opponents=[club.ben])
    Event(club, four(club), rounds=1).play()
    club.admit(club.dan, club.elsewhere)
    Player.objects.filter(pk=club.dan.pk).update(privacy="only_me")

    assert [line.rating_after for line in list_played(club.ana, club.dan)] == [None]
    assert list_played(club.dan, club.dan)[0].rating_after.number
    assert list_played(club.otto, club.dan) == list_played(None, club.dan) == []


def test_a_players_page_has_the_latest_tournaments_and_links_to_the_rest(club):
    for number in range(4):
        Event(club, [club.ana, club.ben], name=f"Cup {number}", system_name="keizer").pair()

    assert re.findall(r"Cup \d(?= 9 Jun)|Every tournament", read(club.ben, "player", club.ana.pk)) == [
        "Cup 3",
        "Cup 2",
        "Cup 1",
        "Every tournament",
    ]
    assert "Cup 0" in read(club.ben, "player_tournaments", club.ana.pk)
