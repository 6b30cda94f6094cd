"""Reads yield to taps, and never for long."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from django.db import connection, transaction

from accounts.models import Player
from rookery.operations import priorities
from rookery.operations.priorities import RunningRequests

pytestmark = pytest.mark.django_db(transaction=True)
LONG = 600


@pytest.fixture
def taps(monkeypatch):
    monkeypatch.setattr(priorities, "_YIELD_SECONDS", LONG)
    return RunningRequests()


def test_a_read_pauses_at_its_next_query_until_the_tap_has_ended(taps):
    has_begun = Event()

    def read():
        with taps.yield_at_queries(time.monotonic() + LONG):
            has_begun.set()
            names = [each.name for each in Player.objects.all()]
        connection.close()
        return names

    with ThreadPoolExecutor(1) as thread:
        with taps.track():
            reading = thread.submit(read)
            has_begun.wait()
            time.sleep(0.1)
            Player.objects.create(name="Ana")
        assert reading.result(30) == ["Ana"]


def test_a_read_does_not_pause_inside_a_transaction(taps, monkeypatch):
    waits = []
    monkeypatch.setattr(taps, "wait", waits.append)
    with transaction.atomic(), taps.yield_at_queries(1):
        Player.objects.count()
    with taps.yield_at_queries(2):
        Player.objects.count()
    assert waits == [2]


@pytest.mark.parametrize(("tap_seconds", "read_seconds"), [(0.05, LONG), (LONG, 0.05)])
def test_a_read_goes_on_when_its_own_time_or_the_taps_is_up(monkeypatch, tap_seconds, read_seconds):
    monkeypatch.setattr(priorities, "_YIELD_SECONDS", tap_seconds)
    taps = RunningRequests()
    with ThreadPoolExecutor(1) as thread, taps.track():
        assert thread.submit(taps.wait, time.monotonic() + read_seconds).result(30) is None
