"""Named locks that hold across processes: advisory locks on PostgreSQL, and lock files on SQLite."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from zlib import crc32

from django.conf import settings
from django.db import connection
from filelock import FileLock, Timeout


def hold_lock(name: str, *, wait: bool) -> AbstractContextManager[bool]:
    """Return a context manager that takes the lock, and yields whether it got it.

    Without `wait` it yields False at once if the lock is taken. A lock is released when its holder dies.
    """
    lock = _hold_advisory_lock if connection.vendor == "postgresql" else _hold_file_lock
    return lock(name, wait)


@contextmanager
def _hold_advisory_lock(name: str, wait: bool) -> Iterator[bool]:
    key = crc32(name.encode())
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT true, pg_advisory_lock(%s)" if wait else "SELECT pg_try_advisory_lock(%s)", [key]
        )
        is_held = cursor.fetchone()[0]
        try:
            yield is_held
        finally:
            if is_held:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [key])


@contextmanager
def _hold_file_lock(name: str, wait: bool) -> Iterator[bool]:
    lock = FileLock(settings.DATA_DIR / f"{name}.lock")
    try:
        lock.acquire(blocking=wait)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()
