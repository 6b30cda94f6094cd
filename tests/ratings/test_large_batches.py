"""A bulk batch that is stored in several transactions, and a worker that stops between them."""

from datetime import timedelta
from itertools import cycle

import pytest
from django.core.management import CommandError
from django.db import OperationalError

from core import short_writes
from formats.records import GameRecord, LevelRecord
from ratings import ledger, worker
from ratings.engine.disciplines.base import Level
from ratings.models import Entry, PendingChange, Pool
from tests.club import ago, command, counted
from tests.threads import in_thread
from transfers.imports import import_games, import_levels

pytestmark = pytest.mark.both_databases


@pytest.fixture
def history(club, monkeypatch):
    """Six rated games of Ana's, and 40 earlier ones that are imported and pending."""
    monkeypatch.setattr(worker, "_MOST_ROWS_AT_ONCE", 10)
    monkeypatch.setattr(short_writes, "LARGEST_CHUNK", 3)
    club.season(club.ana, 6)
    start, opponents = ago(days=200).date(), cycle(["Ben", "Cat", "Dan", "Kid", "Pat"])
    records = [GameRecord(n, "Ana", next(opponents), "1-0", start + timedelta(n)) for n in range(40)]
    import_games(actor=None, castle=club.castle, records=records)


def stop_the_worker_at(monkeypatch, function, call):
    real, calls = getattr(ledger, function), []

    def fail_once(*arguments):
        calls.append(arguments)
        if len(calls) == call:
            raise OperationalError("disk I/O error")
        real(*arguments)

    monkeypatch.setattr(ledger, function, fail_once)
    with pytest.raises(OperationalError):
        worker.apply_pending_changes(bulk=True)


@pytest.mark.usefixtures("history")
@pytest.mark.parametrize(
    ("function", "call"), [("replace_entries", 2), ("replace_entries", 9), ("store_ratings", 2)]
)
def test_a_batch_that_stops_part_way_is_mended_whatever_is_rated_meanwhile(club, monkeypatch, function, call):
    stop_the_worker_at(monkeypatch, function, call)
    command("verify_ratings")

    club.play(club.ana, club.ben)
    club.correct(club.castle.games.earliest("played_at"), result="void")
    assert not PendingChange.objects.filter(bulk=False).exists()
    worker.apply_pending_changes(bulk=True)

    assert (counted(club.ana), PendingChange.objects.count()) == (46, 0)
    assert Pool.objects.get().half_written_from is None
    command("verify_ratings")


@pytest.mark.usefixtures("history")
def test_the_entries_before_a_half_written_batch_are_still_verified(club, monkeypatch):
    oldest = club.enter(club.ana, club.ben, at=ago(days=300))
    stop_the_worker_at(monkeypatch, "replace_entries", 2)
    Entry.objects.filter(pk=oldest.pk).update(first_rating=1)
    with pytest.raises(CommandError, match=f"at game {oldest.pk}"):
        command("verify_ratings")


@pytest.mark.usefixtures("history")
def test_a_live_result_is_rated_before_the_next_bulk_batch(club, monkeypatch):
    monkeypatch.setattr(worker, "BATCH_SIZE", 10)
    real_run, sizes = worker.PartialReplay.run, []

    def run_and_be_overtaken(self, **change):
        monkeypatch.setattr(worker.PartialReplay, "run", real_run)
        real_run(self, **change)
        in_thread(lambda: club.play(club.ana, club.ben)).result()

    monkeypatch.setattr(worker.PartialReplay, "run", run_and_be_overtaken)
    worker.apply_pending_changes(bulk=True, advance=sizes.append)

    assert sizes == [10, 1, 10, 10, 10]


@pytest.mark.usefixtures("history")
def test_imported_levels_are_applied_with_the_first_of_the_games(club, monkeypatch):
    monkeypatch.setattr(worker, "BATCH_SIZE", 10)
    import_levels(actor=None, castle=club.castle, records=[LevelRecord(1, "Kid", "chess", Level(900))])
    levels_left = []

    def count_levels(_size):
        levels_left.append(PendingChange.objects.exclude(player_id=None).count())

    worker.apply_pending_changes(bulk=True, advance=count_levels)

    assert levels_left == [0] * 5
    command("verify_ratings")
