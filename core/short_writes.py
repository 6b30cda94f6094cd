"""Writes many rows in short transactions, so that a player's tap never waits long for the database.

SQLite has one write lock, and a writer that finds it taken sleeps and tries again. So there each chunk is
sized to take about 20 ms of CPU, and the lock is then left free for as long as it was held. PostgreSQL has no
such lock, and gets large chunks with no pause. So does a caller that is inside a transaction already.
"""

import gc
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, transaction
from django.db.models import QuerySet

from core.bulk import pack_ids

T = TypeVar("T")

LARGEST_CHUNK = 5000
_FIRST_CHUNK = 50
_SMALLEST_CHUNK = 20
_TARGET_CPU_SECONDS = 0.02
# By the clock. On a busy machine a process of low priority is stopped often, also while it holds the lock.
_TARGET_SECONDS = 0.06
# The longest that SQLite lets a waiting writer sleep between two tries.
_LONGEST_PAUSE_SECONDS = 0.1
_PRAGMAS = {"synchronous": "NORMAL", "wal_autocheckpoint": 0}


def write_in_chunks(items: Iterable[T], write: Callable[[list[T]], object]) -> None:
    """Call `write` with each chunk of the items, in a short transaction of its own."""
    writer = ChunkWriter()
    for chunk in writer.split(items):
        with writer.transaction():
            write(chunk)


def delete_in_chunks(rows: QuerySet[Any]) -> None:
    """Delete the rows, and whatever cascades from them, in short transactions."""
    every = rows.model._base_manager.only("pk")
    write_in_chunks(
        rows.order_by("pk").values_list("pk", flat=True),
        lambda ids: every.filter(pk__in=pack_ids(ids)).delete(),
    )


def update_in_chunks(rows: QuerySet[Any], **values: object) -> None:
    """Set these values on the rows, in short transactions."""
    every = rows.model._base_manager
    write_in_chunks(
        rows.order_by("pk").values_list("pk", flat=True),
        lambda ids: every.filter(pk__in=pack_ids(ids)).update(**values),
    )


class ChunkWriter:
    """The two halves of `write_in_chunks`, for a caller that prepares each chunk before it takes the lock."""

    def __init__(self) -> None:
        self._is_paced = connection.vendor == "sqlite" and not connection.in_atomic_block
        self._size = _FIRST_CHUNK if self._is_paced else LARGEST_CHUNK
        self._pause_ends_at = 0.0

    def split(self, items: Iterable[T]) -> Iterator[list[T]]:
        """Yield the items in lists, each sized by how long the transaction before it took.

        The items must not come from an open database cursor, which would hold a snapshot across the writes.
        """
        remaining = iter(items)
        while chunk := list(islice(remaining, min(self._size, LARGEST_CHUNK))):
            yield chunk
        self._finish_pause()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Run the block as the transaction of one chunk."""
        if not self._is_paced:
            with transaction.atomic(savepoint=False):
                yield
            return
        self._finish_pause()
        with _checkpoint_afterwards():
            with hold_off_garbage_collection(), transaction.atomic():
                began, cpu_before = time.perf_counter(), time.thread_time()
                yield
            ended, cpu_used = time.perf_counter(), time.thread_time() - cpu_before
        held = ended - began
        self._pause_ends_at = ended + min(held, _LONGEST_PAUSE_SECONDS)
        # How many times too long it was. A chunk grows slowly, because the next rows may cost more.
        excess = max(cpu_used / _TARGET_CPU_SECONDS, held / _TARGET_SECONDS, 0.75)
        self._size = min(max(round(self._size / excess), _SMALLEST_CHUNK), LARGEST_CHUNK)

    def _finish_pause(self) -> None:
        if (seconds := self._pause_ends_at - time.perf_counter()) > 0:
            time.sleep(seconds)


@contextmanager
def _checkpoint_afterwards() -> Iterator[None]:
    """Move the block's slow disk work to a checkpoint after it, which holds no write lock.

    The commit neither waits for the disk nor runs a checkpoint by itself. A power cut before the checkpoint
    loses the whole transaction. Without the checkpoint, a tap's commit would have to do its work.
    """
    with connection.cursor() as cursor:
        usual = {name: cursor.execute(f"PRAGMA {name}").fetchone()[0] for name in _PRAGMAS}
        try:
            for name, value in _PRAGMAS.items():
                cursor.execute(f"PRAGMA {name}={value}")
            yield
        finally:
            for name, value in usual.items():
                cursor.execute(f"PRAGMA {name}={value}")
        cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")


@contextmanager
def hold_off_garbage_collection() -> Iterator[None]:
    """Pause the collector. With a large file in memory, one collection takes longer than a transaction."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
