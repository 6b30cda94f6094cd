from datetime import date

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from formats.records import GameRecord
from tests.club import api, browser
from tests.forms import form_in
from tournaments.models import Pairing, Tournament
from transfers.imports import import_games
from transfers.past_events import gather_event, list_events


def load(club, days, year=2025):
    """Import the Cup. Each day is a string of games such as "AB", which A wins."""
    records = [
        GameRecord(1, first, second, "1-0", date(year, 3, day), event="Cup")
        for day, games in enumerate(days, 1)
        for first, second in games.split()
    ]
    import_games(actor=None, castle=club.castle, records=records)


def list_rounds():
    pairings = Pairing.objects.exclude(second=None)
    return [
        " ".join(sorted(f"{each.first}{each.second}" for each in pairings.filter(round__number=number)))
        for number in sorted(set(pairings.values_list("round__number", flat=True)))
    ]


@pytest.mark.parametrize(
    ("days", "rounds", "system"),
    [
        (["AB CD AC BD"], ["AB CD", "AC BD"], "swiss"),
        (["AB", "CD EF", "AC"], ["AB", "CD EF", "AC"], "swiss"),
        (["AB", "CD", "AC", "BD", "AD", "BC"], ["AB CD", "AC BD", "AD BC"], "round_robin"),
        (
            ["AB AC AD AE BC BD BE CD CE DE"],
            ["AB CD", "AC BD", "AD BC", "AE", "BE", "CE", "DE"],
            "round_robin",
        ),
    ],
)
def test_rounds_follow_from_the_order_and_dates_of_the_games(club, days, rounds, system):
    load(club, days)
    tournament = gather_event(actor=club.olga, castle=club.castle, name="Cup")
    assert (list_rounds(), tournament.sections.get().system_name) == (rounds, system)
    assert list_events(club.castle) == []


def test_each_year_is_an_event_of_its_own(club):
    load(club, ["AB CD"], 2024)
    load(club, ["AC BD"], 2025)
    with pytest.raises(ValidationError, match="Several events"):
        gather_event(actor=club.olga, castle=club.castle, name="Cup")
    with pytest.raises(PermissionDenied):
        gather_event(actor=club.ana, castle=club.castle, name="Cup")
    reply = api(club.olga).post(
        "/api/v1/castles/rooks/events/", {"name": "Cup", "first_day": "2024-03-01"}, format="json"
    )
    assert (reply.status_code, list_rounds()) == (201, ["AB CD"])
    left = api(club.olga).get("/api/v1/castles/rooks/events/").json()["results"]
    assert [(each["first_day"], each["games"]) for each in left] == [("2025-03-01", 2)]


def test_the_page_gathers_an_event_in_one_tap(club):
    load(club, ["AB CD"])
    client = browser(club.olga)
    reply = client.post("/c/rooks/gather/", form_in(client.get("/c/rooks/gather/"), "Gather").fields)
    assert reply.url == Tournament.objects.get().get_absolute_url()
    assert "There is nothing to gather" in client.get("/c/rooks/gather/").text


def test_the_undo_of_an_import_names_a_tournament_that_was_gathered_from_it(club):
    load(club, ["AB CD"])
    gather_event(actor=club.olga, castle=club.castle, name="Cup")
    page = browser(club.olga).get(f"/c/rooks/import/{club.castle.imports.get().pk}/undo/")
    assert "It keeps their results until you delete the tournament." in page.text
