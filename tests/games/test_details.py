"""A game's speed, which stands for every field of `GameDetails`, and the reasons that Rookery gives."""

import pytest
from django.core.exceptions import ValidationError
from django.db import connection

from games.models import Game
from games.reports import report_result
from games.rulings import uphold_claim
from games.terms import Changes
from people.erasure import erase_player
from people.personal_data import export_personal_data
from ratings.models import Adjustment
from tests.club import api, browser, standing

pytestmark = pytest.mark.both_databases


def post_game(club, by, **fields):
    sent = {"castle": "rooks", "first": club.ana.pk, "second": club.ben.pk, "result": "1-0", **fields}
    return api(by).post("/api/v1/games/", sent)


def test_a_speed_is_stored_confirmed_and_shown(club):
    added = post_game(club, club.ana, speed="blitz").json()
    game = club.agree(club.ben, Game.objects.get())

    assert added["speed"] == added["claims"][0]["speed"] == "blitz"
    assert api(club.cat).get(f"/api/v1/games/{game.pk}/").json()["speed"] == "blitz"
    assert "blitz" in browser(club.ben).get(game.get_absolute_url()).text
    assert export_personal_data(actor=club.ana, player=club.ana)["games"][0]["speed"] == "blitz"


def test_an_opponent_who_names_no_speed_confirms_the_one_given(club):
    post_game(club, club.ana, speed="rapid")

    reply = post_game(club, club.ben).json()

    assert (reply["status"], reply["speed"], Game.objects.count()) == ("confirmed", "rapid", 1)


def test_a_speed_can_be_corrected_and_taken_off_and_moves_no_rating(club):
    game = club.season(club.ana, 6)[0]
    before = standing(club.ana)

    for speed in "slow", "":
        reply = api(club.olga).post(f"/api/v1/games/{game.pk}/rule/", {"speed": speed, "reason": "The clock"})
        assert reply.json()["speed"] == speed

    assert [each.speed for each in game.record.all()] == ["", "slow", ""]
    assert standing(club.ana) == before
    assert not Adjustment.objects.exists()


def test_correcting_something_else_keeps_the_speed(club):
    game = club.enter(club.ana, club.ben, speed="slow")

    club.correct(game, result="0-1")

    assert (game.result, game.speed) == ("0-1", "slow")


def test_an_unknown_speed_is_refused(club):
    assert "bullet" in post_game(club, club.ana, speed="bullet").text
    with pytest.raises(ValidationError, match="bullet"):
        club.add(club.ana, club.ben, speed="bullet")
    with pytest.raises(TypeError, match="A game has no sped"):
        club.add(club.ana, club.ben, sped="blitz")
    assert not Game.objects.exists()


def test_a_reason_that_rookery_gave_is_stored_as_a_code(club):
    game = club.play(club.ana, club.ben)
    report_result(actor=club.ben, game=game, changes=Changes("0-1"))

    uphold_claim(actor=club.olga, game=game, claim_id=game.claims[0].pk)

    assert game.record.values_list("reason", "standard_reason").last() == ("", "as_asked")
    assert "As the player asked." in browser(club.ana).get(game.get_absolute_url()).text
    record = api(club.ana).get(f"/api/v1/games/{game.pk}/record/").json()["results"]
    assert record[-1]["reason"] == "As the player asked."


def test_an_erased_player_is_stored_with_no_name_and_read_as_a_former_player(club):
    game = club.play(club.ana, club.ben)

    erase_player(actor=club.ana, player=club.ana)
    Game.objects.get().first.save()

    with connection.cursor() as cursor:
        cursor.execute("SELECT name, search_name FROM accounts_player WHERE id = %s", [club.ana.pk])
        assert cursor.fetchone() == ("", "")
    assert api(club.ben).get(f"/api/v1/games/{game.pk}/").json()["first"]["name"] == "Former player"
