"""What the TV shows of tournaments."""

from datetime import date

import pytest
from django.utils import timezone

from nights.pairing import pair_waiting
from nights.tournament_boards import start_board
from nights.tv_links import make_screen
from tests.club import browser
from tests.tournaments.large_fields import make_large_event
from tests.tournaments.steps import Event
from tournaments.tv_slides import cut_slides, list_tv_sections

pytestmark = pytest.mark.usefixtures("evening")
DAY = 24 * 3600


def list_slides(club):
    return [slide for section in list_tv_sections(club.castle) for slide in cut_slides(section)]


def list_kinds(club):
    return [slide.kind for slide in list_slides(club)]


def test_the_slides_follow_a_tournament_from_its_entrants_to_its_winners(club):
    event = Event(club, [club.dan, club.ben, club.cat, club.ana], rounds=2, days=[date(2026, 6, 9)] * 2)
    event.draft()
    assert list_kinds(club) == ["entrants"]

    first = event.publish()
    [slide] = list_slides(club)
    assert [(str(row.entrant), str(row.opponent)) for row in slide.columns[0]] == [
        ("Ana", "Ben"),
        ("Ben", "Ana"),
        ("Cat", "Dan"),
        ("Dan", "Cat"),
    ]
    event.finish(first)
    assert list_kinds(club) == ["results", "standings"]

    last = event.pair()
    assert list_kinds(club) == ["pairings", "standings"]
    event.decide(event.boards(2)[0], "draw")
    assert list_kinds(club) == ["pairings", "results", "standings"]
    event.finish(last)
    assert list_kinds(club) == ["prizes", "results", "standings"]


def test_with_no_round_today_it_shows_the_tournament_that_is_next_due(club, evening):
    def list_names():
        return [str(each.section) for each in list_tv_sections(club.castle)]

    players = [club.ana, club.ben]
    Event(club, players, name="Blitz", system_name="keizer", rounds=1).play()
    Event(club, players, name="Undated", system_name="keizer").play()
    Event(club, players, name="July", rounds=1, days=[date(2026, 7, 1)])
    Event(club, players, name="June", rounds=1, days=[date(2026, 6, 16)])

    assert list_names() == ["Blitz", "Undated"]
    evening.shift(DAY)
    assert list_names() == ["June"]
    evening.shift(30 * DAY)
    assert list_names() == ["Undated"]
    evening.shift(30 * DAY)
    assert list_names() == []


def test_in_any_order_it_shows_only_the_games_that_have_been_started(club, evening):
    event = Event(
        club, [club.ana, club.ben, club.cat, club.dan], system_name="round_robin", is_any_order=True
    )
    event.pair()
    evening.shift(7 * DAY)
    pairing = event.board_of(club.ana, 3)
    board = start_board(actor=club.ana, night=club.night(*pairing.players), game=pairing.game)

    [section] = list_tv_sections(club.castle)

    assert {(row.entrant.id, row.board.number) for row in section.pairings} == {
        (pairing.first_id, board.number),
        (pairing.second_id, board.number),
    }


def test_it_turns_between_a_nights_boards_and_a_tournament(club, evening):
    Event(club, [club.ana, club.ben], rounds=1).pair()
    path = make_screen(actor=club.olga, castle=club.castle).get_absolute_url()
    assert "Pairings" in browser().get(path).text

    pair_waiting(actor=club.olga, night=club.night(club.cat, club.dan))
    evening.move_to(timezone.now(), tick=False)
    first = browser().get(path)
    assert browser().get(path, {"version": first["X-Version"]}).status_code == 204
    evening.shift(9)
    second = browser().get(path, {"version": first["X-Version"]})

    assert {("Ana" in each.text, "Cat" in each.text) for each in (first, second)} == {
        (True, False),
        (False, True),
    }


@pytest.mark.parametrize("size", [14, 15, 29, 200])
def test_every_entrant_is_on_one_slide_of_the_pairings(club, size):
    make_large_event(club, size, 2, open_boards=1)

    columns = [rows for slide in list_slides(club) if slide.kind == "pairings" for rows in slide.columns]

    assert len({row.entrant for rows in columns for row in rows}) == sum(map(len, columns)) == size
    assert max(map(len, columns)) <= 14
