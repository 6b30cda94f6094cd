"""Finding out whether the database can be written, by writing to it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.cache import cache
from django.db import Error as DatabaseError
from django.db import connection, transaction

from core.write_failures import KEPT_SECONDS, LATEST_KEY, WriteFailure, report_write_failure
from rookery.operations.models import TrialWrite

# About what a report writes. A smaller write can fit in space that the database's files have already.
_FILLER_BYTES = 64_000


def check_writes() -> WriteFailure | None:
    """Return why writes fail, or None if they do not. It never waits for another writer.

    An outcome, of a trial or of a real write that failed, stands for `KEPT_SECONDS`, so asking is cheap.
    """
    latest = cache.get(LATEST_KEY)
    if latest is not None:
        return WriteFailure(latest) if latest else None
    try:
        with _without_waiting(), transaction.atomic():
            # Random bytes, because PostgreSQL would compress others.
            TrialWrite.objects.create(filler=os.urandom(_FILLER_BYTES)).delete()
    except DatabaseError as error:
        # This is None if another writer has SQLite's lock. If that writer fails, it reports that itself.
        return report_write_failure(error)
    cache.add(LATEST_KEY, "", KEPT_SECONDS)
    return None


@contextmanager
def _without_waiting() -> Iterator[None]:
    """Make SQLite refuse at once if its write lock is taken. On PostgreSQL an insert waits for nobody."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        usual = cursor.execute("PRAGMA busy_timeout").fetchone()[0]
        cursor.execute("PRAGMA busy_timeout=0")
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute(f"PRAGMA busy_timeout={usual}")
