"""What the personal download holds."""

import pytest

from accounts.models import Player
from games.reports import report_result
from games.terms import Changes
from people.personal_data import export_personal_data
from tests.tournaments.steps import Event

pytestmark = pytest.mark.both_databases


def test_a_wards_download_has_what_their_guardian_said_and_heard_of_them(club):
    ward = club.admit(Player.objects.create(name="Ward", guardian=club.cat))
    club.add(club.ben, club.cat)
    game = club.add(club.ana, ward)
    report_result(actor=club.cat, game=game, changes=Changes("1-0"))

    data = export_personal_data(actor=club.cat, player=ward)

    assert [(each["game"], each["kind"]) for each in data["statements"]] == [(game.pk, "confirm")]
    assert [each["text"] for each in data["notices"] if "game" in each["text"]] == [
        "A game waits for you to confirm it: Ana – Ward"
    ]
    assert data["guardian"] == "Cat"
    assert export_personal_data(actor=club.cat, player=club.cat)["wards"] == ["Ward"]


def test_the_download_has_a_tournaments_games_byes_and_log_lines(club):
    event = Event(club, [club.ana, club.ben, club.cat])
    event.play()

    ana, cat = (export_personal_data(actor=each, player=each) for each in (club.ana, club.cat))

    assert [each["event"] for each in ana["games"]] == ["Club Championship"]
    assert [(each["round__number"], each["outcome"]) for each in cat["byes_and_absences"]] == [
        (1, "pairing_bye")
    ]
    assert "entered" in [each["action"] for each in cat["log"]]
