"""Paper slips, and the phones that report the same games."""

import pytest

from accounts.models import Player
from castles.castle_settings import change_castle
from castles.name_matching import match_name
from games.models import Game
from nights.attendance import set_attendance
from nights.night_settings import change_night
from nights.open_and_close import open_night
from nights.pairing import pair_by_hand
from tests.club import api, browser, counted
from tests.forms import form_at, form_in

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("evening")]


def enter(club, *rows, query=""):
    names = "first", "second", "result"
    cells = {f"{n}-{name}": cell for n, row in enumerate(rows) for name, cell in zip(names, row, strict=True)}
    return form_at(browser(club.olga), f"/c/rooks/slips/{query}", "Enter them").send(follow=True, **cells)


@pytest.mark.parametrize(
    ("typed", "sure", "asked"),
    [
        ("Ian", None, []),
        ("bell BRIAN", "Brian Bell", []),
        ("lukasz", "Łukasz Nowak", []),
        ("Bri", None, ["Brian Bell"]),
        ("Bell", None, ["Brian Bell", "Ana Bell"]),
        ("ana", "Ana", []),
        ("Max", None, ["Max", "Max"]),
        ("Max #5", "Max", []),
        ("?", None, []),
    ],
)
def test_only_whole_words_decide_who_a_name_is(typed, sure, asked):
    names = "Brian Bell", "Łukasz Nowak", "Ana", "Ana Bell", "Max", "Max"
    match = match_name(typed, [Player(pk=pk, name=name) for pk, name in enumerate(names)])
    assert (match.player and match.player.name, [each.name for each in match.candidates]) == (sure, asked)


def test_part_of_a_name_is_asked_about_and_the_match_is_shown(club):
    brian = club.admit(Player.objects.create(name="Brian Bell"))
    question = enter(club, ("Ian", "Ana", "1-0"), ("Bri", "Ben", "1-0"))
    assert all(words in question.text for words in ("No member has that name", "Is this Brian Bell?"))
    assert not Game.objects.exists()

    done = form_in(question, "Enter them").send(follow=True, **{"0-answer": "skip", "1-first_is": brian.pk})
    assert all(words in done.text for words in ("Brian Bell – Ben: Brian Bell won", "Brian Bell had White"))


def test_the_count_leaves_out_reports_and_games_that_were_here(club):
    live = club.play(club.cat, club.dan, colours_known=True)
    question = enter(club, ("Ana", "Ben", "1-0"), ("Olga", "Ben", "1-0"), ("Cat", "Dan", "1-0"))
    assert all(
        words in question.text
        for words in ("1 game entered", "1 slip is saved and not confirmed", "It waits for Ben to confirm")
    )

    done = form_in(question, "Enter them").send(follow=True, **{"2-answer": f"same-{live.pk}"}).text
    assert ("It was here already" in done, "entered." in done) == (True, False)


@pytest.fixture
def called_off(club):
    """Return Ana and Ben's game, whose board was called off when the desk paired Ana again."""
    night = club.night(club.ana, club.ben, club.cat)
    for opponent in club.ben, club.cat:
        pair_by_hand(actor=club.olga, night=night, first=club.ana, second=opponent)
    return Game.objects.get(is_called_off=True)


def tap(player, game, winner):
    return browser(player).post(f"/games/{game.pk}/report/", {"result": winner.pk, "key": "tap"})


def test_a_slip_and_two_late_taps_are_one_game(club, called_off):
    enter(club, ("Ana", "Ben", "1-0"))
    assert [tap(each, called_off, club.ana).status_code for each in (club.ana, club.ben)] == [302, 302]
    assert counted(club.ben) == 1


@pytest.mark.parametrize(("answer", "games"), [("It is this game", 1), ("It is another game", 2)])
def test_a_late_tap_asks_when_the_two_have_had_a_game_added_since(club, called_off, answer, games):
    club.play(club.ben, club.ana, "0-1")
    refused = api(club.ana).post(f"/api/v1/games/{called_off.pk}/report/", {"result": "1-0"})
    assert refused.json()["code"] == "same_or_rematch"

    for player in club.ana, club.ben:
        if (page := tap(player, called_off, club.ana)).status_code == 200:
            form_in(page, answer).send(answer)
    assert counted(club.ben) == games


def test_a_tap_on_a_finished_board_points_to_the_newer_one(club):
    night = club.night(club.ana, club.ben, club.cat)
    pair_by_hand(actor=club.olga, night=night, first=club.ana, second=club.ben)
    old = club.enter(club.ana, club.ben, rematch_of=0)
    pair_by_hand(actor=club.olga, night=night, first=club.ana, second=club.cat)
    page = browser(club.ana).post(f"/games/{old.pk}/report/", {"result": club.ana.pk}, follow=True)
    assert "The newer game, Ana – Cat, has no result yet" in page.text


def test_slips_and_added_games_take_tonights_discipline_and_board(club):
    change_castle(actor=club.olga, castle=club.castle, disciplines=["chess", "go"])
    club.play(club.ana, club.dan)
    night = open_night(actor=club.olga, castle=club.castle, discipline="go")
    change_night(actor=club.olga, night=night, board_size=9)
    set_attendance(actor=club.ana, night=night, player=club.ana, state="ready")

    enter(club, ("Cat", "Dan", "1-0"))
    assert f"/add/{club.ben.pk}/?discipline=go" in browser(club.ana).get("/add/").text
    form_at(browser(club.ana), f"/c/rooks/add/{club.ben.pk}/", "I won").send("I won")
    others = form_at(browser(club.olga), "/c/rooks/add/others/", "Enter the game")
    others.send(first=club.kid.pk, second=club.dan.pk, result="1-0")

    added = Game.objects.filter(discipline="go").values_list("board_size", "friendly")
    assert list(added) == [(9, True)] * 3
