"""Short transactions on SQLite, with a clock that the test moves."""

from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection

from accounts.models import Player
from core import short_writes
from core.staging import Stageable


class Clock:
    """Stands in for the `time` module."""

    def __init__(self):
        self.now, self.cpu, self.sleeps = 0, 0, []

    def work(self, seconds, *, slowed=1):
        self.now += seconds * slowed
        self.cpu += seconds

    def sleep(self, seconds):
        assert not connection.in_atomic_block
        self.now += seconds
        self.sleeps.append(seconds)

    def perf_counter(self):
        return self.now

    def thread_time(self):
        return self.cpu


@pytest.fixture
def clock(transactional_db, monkeypatch):
    monkeypatch.setattr(short_writes, "time", clock := Clock())
    return clock


@pytest.mark.parametrize(("row_seconds", "slowed", "size"), [(1e-4, 1, 200), (5e-4, 1, 40), (1e-4, 6, 100)])
def test_chunks_settle_at_20_ms_of_cpu_or_fewer_on_a_busy_machine(clock, row_seconds, slowed, size):
    chunks = []

    def write(chunk):
        chunks.append(chunk)
        clock.work(row_seconds * len(chunk), slowed=slowed)

    short_writes.write_in_chunks(range(3000), write)

    assert [item for chunk in chunks for item in chunk] == list(range(3000))
    assert len(chunks[-2]) == size
    assert clock.sleeps == pytest.approx([row_seconds * slowed * len(chunk) for chunk in chunks])


def test_a_chunk_is_checkpointed_and_the_connection_is_left_as_it_was(clock):
    def read_pragmas():
        with connection.cursor() as cursor:
            return [
                cursor.execute(f"PRAGMA {name}").fetchone() for name in ("synchronous", "wal_autocheckpoint")
            ]

    before = read_pragmas()
    short_writes.write_in_chunks(["Quillfeather"], lambda names: Player.objects.create(name=names[0]))
    assert b"Quillfeather" in Path(connection.settings_dict["NAME"]).read_bytes()
    with pytest.raises(ZeroDivisionError):
        short_writes.write_in_chunks([0], lambda chunk: 1 / chunk[0])
    assert read_pragmas() == before


@pytest.mark.django_db
def test_deleting_a_row_that_an_import_made_scans_no_table():
    """The database looks for rows that refer to each deleted one, while it holds the write lock."""
    scans = []
    for model in apps.get_models(include_auto_created=True):
        for field in model._meta.concrete_fields:
            if field.related_model and issubclass(field.related_model, Stageable):
                plan = model._base_manager.filter(**{field.attname: 1}).order_by().explain()
                scans += [f"{model.__name__}.{field.name}"] * ("SCAN" in plan)
    assert scans == []
