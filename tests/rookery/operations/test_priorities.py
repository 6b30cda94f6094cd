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


def test_a_read_goes_on_inside_a_transaction_and_after_its_deadline(taps):
    with taps.track():
        with taps.yield_at_queries(time.monotonic() + LONG), transaction.atomic():
            assert Player.objects.count() == 0
        with taps.yield_at_queries(time.monotonic() + 0.05):
            assert Player.objects.count() == 0


def test_nothing_yields_for_long_to_a_tap_that_is_stuck():
    taps = RunningRequests()
    with taps.track(), taps.yield_at_queries(time.monotonic() + LONG):
        assert Player.objects.count() == 0
