from contextlib import suppress

import pytest
from django.db import OperationalError

from castles.host import make_host
from games.tasks import run_queued_rebuilds, verify_ratings_nightly
from ratings import ledger, worker
from ratings.models import Entry, PendingChange, Verification
from ratings.starting_levels import choose_level
from tests.club import ago, api, browser, command, counted, later, person, standing
from tests.threads import worker_away

SUSPENSION = "/host/castles/rooks/suspension/"


@pytest.fixture
def host(club):
    make_host((hope := person("Hope")).user)
    return browser(hope)


def test_the_host_chooses_who_may_found_a_castle(club, host):
    def founds(player):
        return api(player).post("/api/v1/castles/", {"name": "New"}).status_code == 201

    host.post("/host/", {"anyone": "False"})
    assert not founds(club.ana)
    assert "host&#x27;s leave" in browser(club.ana).get("/castles/new/").text
    assert "/castles/new/" not in browser(club.ana).get("/castles/").text
    assert host.get("/castles/new/").status_code == 200

    host.post(f"/host/logins/{club.ana.pk}/may-found/", {"may": ""})
    assert (founds(club.ana), founds(club.ben)) == (True, False)
    host.post(f"/host/logins/{club.ana.pk}/may-found/")
    assert not founds(club.ana)
    host.post("/host/", {"anyone": "True"})
    assert founds(club.ben)


@pytest.mark.both_databases
def test_a_suspended_castles_games_leave_the_ratings_until_it_is_restored(club, host):
    for each in club.ana, club.ben:
        club.admit(each, club.elsewhere)
    for day in range(5):
        club.play(club.ana, club.ben, "0-1", ago(days=6 - day), castle=club.elsewhere)
    without = standing(club.ana)
    club.season(club.ana, 3)
    with worker_away():
        club.play(club.ana, club.cat)
        host.post(SUSPENSION)
    run_queued_rebuilds()
    meanwhile = club.play(club.ana, club.dan)

    assert standing(club.ana) == without
    assert "withdrew a Castle" in browser(club.ana).get(f"/players/{club.ana.pk}/").text
    assert "do not count while" in browser(club.ana).get(f"/players/{club.ana.pk}/").text
    assert "has suspended this Castle" in browser(club.ana).get("/c/rooks/").text
    assert api(club.ana).get(f"/api/v1/games/{meanwhile.pk}/").data["counting"] == "suspended"
    assert "Pending changes: 0" in command("verify_ratings")

    host.post(SUSPENSION, {"restore": ""})
    run_queued_rebuilds()
    assert counted(club.ana) == 10
    assert "equal a replay. Games: 10" in command("verify_ratings")


@pytest.mark.both_databases
@pytest.mark.parametrize("is_restored", [False, True])
def test_a_game_that_a_suspension_keeps_out_of_the_ratings_still_fixes_the_starting_level(
    club, host, is_restored
):
    club.play(club.ana, club.ben)
    club.play(club.ana, club.cat, friendly=True)
    host.post(SUSPENSION)
    run_queued_rebuilds()
    if is_restored:
        host.post(SUSPENSION, {"restore": ""})

    def has_to_ask(player):
        return choose_level(actor=player, player=player, discipline="chess", level="1900") is not None

    assert [has_to_ask(each) for each in (club.ana, club.ben, club.cat)] == [True, True, False]


@pytest.mark.both_databases
@pytest.mark.parametrize("poison", [{"nonsense": 1}, {"score": None}, {"first_id": 10**9}])
def test_one_change_that_cannot_be_applied_does_not_stall_its_pool(club, host, poison):
    with worker_away():
        games = club.season(club.ana, 5)
    bad = PendingChange.objects.get(game_id=games[2].pk)
    bad.game |= poison
    bad.save()

    worker.apply_pending_changes(bulk=True)
    club.play(club.ana, club.ben)

    assert counted(club.ana) == 5
    assert "Pending changes: 1" in command("verify_ratings")
    assert browser().get("/healthz").json()["status"] == "degraded"
    assert "could not be rated: 1" in host.get("/host/").text
    club.correct(games[2], result="0-1")
    assert (counted(club.ana), browser().get("/healthz").json()["status"]) == (6, "ok")


@pytest.mark.parametrize(("error", "minutes"), [(OperationalError, 0), (ZeroDivisionError, 11)])
def test_a_change_is_tried_again_at_once_if_the_database_failed_and_later_if_not(
    club, monkeypatch, error, minutes
):
    def fail(*arguments):
        raise error

    with worker_away():
        club.play(club.ana, club.ben)
    with monkeypatch.context() as patch, suppress(OperationalError):
        patch.setattr(ledger, "store_ratings", fail)
        worker.apply_pending_changes(bulk=True)
    worker.apply_pending_changes(bulk=True)
    assert counted(club.ana) == (0 if minutes else 1)
    with later(minutes=minutes):
        worker.apply_pending_changes(bulk=True)
    assert counted(club.ana) == 1


def test_health_and_metrics_tell_the_age_of_the_oldest_pending_change(club):
    assert browser().get("/healthz").json() == {
        "status": "ok",
        "database": True,
        "broker": None,
        "oldest_pending_seconds": 0,
    }
    with worker_away():
        club.play(club.ana, club.ben)
    with later(minutes=10):
        health, metrics = browser().get("/healthz").json(), browser().get("/metrics").text
    assert (health["status"], health["oldest_pending_seconds"] >= 600) == ("degraded", True)
    assert "\nrookery_oldest_pending_change_seconds 6" in metrics
    assert "\nrookery_pending_changes 1.0" in metrics


def test_the_ratings_are_verified_once_a_night(evening, club, host, caplog):
    club.season(club.ana, 2)
    verify_ratings_nightly()
    Entry.objects.update(first_rating=1)
    with later(hours=8):
        verify_ratings_nightly()
    assert Verification.objects.get().passed

    with later(hours=10):
        verify_ratings_nightly()

    assert "differ from a replay" in caplog.text
    assert "differ from a replay" in host.get("/host/").text
    assert 'rookery_verification_passed{pool="chess"} 0.0' in browser().get("/metrics").text
