"""What people and programs are told when nothing can be saved. tests/stack/test_full_disk.py fills disks."""

import threading

import pytest
from django.contrib.sessions.models import Session
from django.db import connection, transaction

from castles.host import make_host
from core.background import run_task
from games.models import Game
from rookery.operations.models import TrialWrite
from tests.club import PASSWORD, api, browser, counted, later
from tests.failing_writes import full_database, read_only_database
from tests.threads import in_thread, worker_away

pytestmark = pytest.mark.both_databases
on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="It uses SQLite's own limits")


def patient(client):
    client.raise_request_exception = False
    return client


def test_a_read_only_database_is_named_to_everyone_and_once_in_the_log(club, caplog):
    make_host(club.olga.user)
    game = club.add(club.ben, club.ana)
    ana, program, host = patient(browser(club.ana)), patient(api(club.ana)), browser(club.olga)
    report = f"/games/{game.pk}/confirm/", {"claim": game.claims[0].pk}
    new_game = {"castle": "rooks", "first": club.ana.pk, "second": club.cat.pk, "result": "1-0"}

    def send_all():
        return (
            ana.post(*report, headers={"X-Outbox": str(club.ana.pk)}),
            ana.post("/settings/", {"name": "Anna", "privacy": "castles"}),
            program.post("/api/v1/games/", new_game, headers={"Idempotency-Key": "one"}),
            browser().get("/healthz"),
        )

    with read_only_database():
        assert browser().get("/healthz").json()["code"] == "read_only"
        for reply in (replies := send_all()):
            assert (reply.status_code, "its data is read-only" in reply.text) == (503, True), reply.text
        assert "outcome" not in replies[0].json()
        assert "rookery_database_writable 0.0" in browser().get("/metrics").text
        assert "its data is read-only" in host.get("/host/").text

    own = [record for record in caplog.records if "read-only" in record.getMessage()]
    assert (len(own), any(record.exc_info for record in caplog.records)) == (1, False)
    assert send_all()[0].json()["outcome"] == "sent"
    assert browser().get("/healthz").json()["status"] == "ok"
    assert (Game.objects.count(), counted(club.ana)) == (2, 1)


@on_sqlite
def test_a_full_database_fails_the_health_check_before_anyone_has_tried_to_write(club):
    olga, paste = patient(browser(club.olga)), {"cells": "Ana\tBen\t1-0\n" * 1000}
    with full_database():
        health = browser().get("/healthz")
        page = olga.post("/c/rooks/import/", paste)
    assert (health.status_code, health.json()["status"], health.json()["code"]) == (503, "down", "disk_full")
    assert (page.status_code, "its disk is full" in page.text) == (503, True)
    assert (browser().get("/healthz").status_code, olga.post("/c/rooks/import/", paste).status_code) == (
        200,
        302,
    )
    assert not TrialWrite.objects.exists()


def test_pages_still_open_though_the_session_is_due_to_be_extended(club):
    club.play(club.ana, club.ben)
    night, ana = club.night(club.ana), browser(club.ana)
    expiry = Session.objects.get().expire_date
    with later(days=3):
        for path in "/", night.get_absolute_url(), "/c/rooks/", f"/players/{club.ana.pk}/":
            with read_only_database():
                assert ana.get(path).status_code == 200
        ana.get("/")
        assert Session.objects.get().expire_date > expiry


def test_a_connection_that_was_opened_read_only_is_replaced(club):
    ana = patient(api(club.ana))
    with read_only_database(reconnects=False):
        connection.ensure_connection()
    assert [ana.patch("/api/v1/me/", {"name": "Anna"}).status_code for _try in range(2)] == [503, 200]


def test_signing_in_says_why_it_cannot_be_done(club):
    with read_only_database():
        page = patient(browser()).post("/sign-in/", {"login": "ana", "password": PASSWORD})
    assert (page.status_code, "read-only" in page.text) == (503, True)


def test_a_task_says_the_cause_in_one_line_and_does_its_work_later(club, caplog):
    with worker_away():
        club.play(club.ana, club.ben)
    with read_only_database():
        for _turn in range(3):
            run_task("ratings.tasks.apply_changes")
    (logged,) = [each for each in caplog.records if each.levelname == "ERROR"]
    assert (logged.exc_info, "its data is read-only" in logged.getMessage()) == (None, True)

    run_task("ratings.tasks.apply_changes")
    assert counted(club.ana) == 1


def test_the_health_check_answers_while_someone_else_is_writing(club):
    is_writing, is_checked = threading.Event(), threading.Event()

    def write_slowly():
        with transaction.atomic():
            TrialWrite.objects.create(filler=b"")
            is_writing.set()
            return is_checked.wait(20)

    writer = in_thread(write_slowly)
    assert is_writing.wait(30)
    status = browser().get("/healthz").json()["status"]
    is_checked.set()
    assert (status, writer.result()) == ("ok", True)


@on_sqlite
def test_the_health_check_leaves_its_connection_as_patient_as_it_was(club):
    browser().get("/healthz")
    assert connection.cursor().execute("PRAGMA busy_timeout").fetchone() == (30_000,)


def test_asking_for_health_again_at_once_writes_nothing(evening, club, django_assert_num_queries):
    browser().get("/healthz")
    with django_assert_num_queries(2):
        browser().get("/healthz")
