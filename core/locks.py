from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from zlib import crc32

from django.conf import settings
from django.db import connection
from filelock import FileLock, Timeout


def hold_lock(name: str, *, wait: bool) -> AbstractContextManager[bool]:
    """Yields whether the lock is held. It is freed when its holder dies."""
    lock = _advisory_lock if connection.vendor == "postgresql" else _file_lock
    return lock(name, wait)


@contextmanager
def _advisory_lock(name: str, wait: bool) -> Iterator[bool]:
    key = crc32(name.encode())
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT true, pg_advisory_lock(%s)" if wait else "SELECT pg_try_advisory_lock(%s)", [key]
        )
        held = cursor.fetchone()[0]
        try:
            yield held
        finally:
            if held:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [key])


@contextmanager
def _file_lock(name: str, wait: bool) -> Iterator[bool]:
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
