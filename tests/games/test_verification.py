"""Verifying and rebuilding the stored ratings."""

import pytest
from django.core.management import CommandError
from django.db.models import F

from games import rating_inputs
from games.models import Game
from ratings import rebuild, verification
from ratings.models import Entry, Rating, StartingLevel
from tests.club import ago, command, counted
from tests.threads import in_thread

pytestmark = pytest.mark.both_databases

DAMAGE = {
    "an entry": (
        lambda game: Entry.objects.filter(pk=game.pk).update(first_rating=1),
        "rating is stored as 1.0",
    ),
    "a lost entry": (lambda game: Entry.objects.filter(pk=game.pk).delete(), "missing from the ledger"),
    "a moved entry": (lambda game: Entry.objects.filter(pk=game.pk).update(at=F("at") + 10**12), "missing"),
    "a stray entry": (lambda game: Game.objects.filter(pk=game.pk).update(friendly=True), "should not be"),
    "a game": (lambda game: Game.objects.filter(pk=game.pk).update(result="0-1"), "score is stored as 1.0"),
    "a rating": (lambda game: Rating.objects.filter(player=game.first).update(games=99), "for Ana"),
    "a lost rating": (lambda game: Rating.objects.filter(player=game.first).delete(), "for Ana"),
    "a level": (
        lambda game: StartingLevel.objects.create(player=game.first, discipline="chess", rating=900),
        "at game",
    ),
}


@pytest.mark.parametrize("what", DAMAGE)
def test_verify_names_a_difference_and_rebuild_mends_it(club, what):
    damage, named = DAMAGE[what]
    games = club.season(club.ana, 6)
    assert "Games: 6" in command("verify_ratings")
    damage(games[2])

    with pytest.raises(CommandError, match=named):
        command("verify_ratings")
    command("rebuild_ratings")

    assert "equal a replay" in command("verify_ratings")


@pytest.mark.parametrize("check", [verification.find_first_difference, rebuild.rebuild_ledger])
def test_a_game_reported_in_the_middle_of_a_replay_is_no_difference(club, check):
    club.season(club.ana, 3)

    def games_after_an_interruption():
        in_thread(lambda: club.play(club.ana, club.ben, at=ago(days=5))).result(timeout=20)
        return rating_inputs.stream_games_for_rating("chess", lambda count: None)

    assert not check("chess", games_after_an_interruption)
    command("rebuild_ratings")
    assert counted(club.ana) == 4
