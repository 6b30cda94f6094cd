"""Recognising that nothing can be saved, as on a full disk, and saying why.

Such a failure is no bug, so it gets one line in the log instead of a traceback for each attempt.
"""

import errno
import logging
import sqlite3
from collections.abc import Iterator

import psycopg
from django.core.cache import cache
from django.db import connection
from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

logger = logging.getLogger(__name__)

# The cache holds the latest `WriteFailure` under this key, or "" after a trial write that succeeded.
LATEST_KEY = "write-failure"
KEPT_SECONDS = 2
_LOG_EVERY_SECONDS = 60


class WriteFailure(TextChoices):
    DISK_FULL = "disk_full", _("The server cannot save anything, because its disk is full.")
    READ_ONLY = "read_only", _("The server cannot save anything, because its data is read-only.")
    # SQLite does not tell these apart. A limit on the size of files counts as a quota.
    DISK_ERROR = (
        "disk_error",
        _("The server cannot save anything, because a disk quota is used up or its disk is faulty."),
    )


_BY_SQLITE_CODE = {
    sqlite3.SQLITE_FULL: WriteFailure.DISK_FULL,
    sqlite3.SQLITE_READONLY: WriteFailure.READ_ONLY,
    sqlite3.SQLITE_IOERR: WriteFailure.DISK_ERROR,
}
_BY_CLASS: dict[type, WriteFailure] = {
    psycopg.errors.DiskFull: WriteFailure.DISK_FULL,
    psycopg.errors.ReadOnlySqlTransaction: WriteFailure.READ_ONLY,
    # PostgreSQL also raises this for a file that it may not write.
    psycopg.errors.InsufficientPrivilege: WriteFailure.READ_ONLY,
    psycopg.errors.IoError: WriteFailure.DISK_ERROR,
}
_BY_ERRNO: dict[int | None, WriteFailure] = {
    errno.ENOSPC: WriteFailure.DISK_FULL,
    errno.EROFS: WriteFailure.READ_ONLY,
    errno.EDQUOT: WriteFailure.DISK_ERROR,
    errno.EFBIG: WriteFailure.DISK_ERROR,
}


def find_write_failure(error: BaseException | None) -> WriteFailure | None:
    """Return the failure to write that led to this error, or None if it has another cause."""
    return next(filter(None, map(_classify, _follow_causes(error))), None)


def report_write_failure(error: BaseException | None) -> WriteFailure | None:
    """Return what `find_write_failure` does. If it is a failure, tell the log and the health check of it."""
    if (failure := find_write_failure(error)) is None:
        return None
    cache.set(LATEST_KEY, failure.value, KEPT_SECONDS)
    if cache.add(f"{LATEST_KEY}:logged:{failure}", True, _LOG_EVERY_SECONDS):
        cause = next(filter(_classify, _follow_causes(error)))
        logger.error("%s The error was: %s", failure.label, " ".join(str(cause).split()))
    if failure == WriteFailure.READ_ONLY and connection.connection and not connection.in_atomic_block:
        # A connection that was opened read-only stays so. The first call keeps it out of PostgreSQL's pool.
        connection.connection.close()
        connection.close()
    return failure


class WriteFailureFilter(logging.Filter):
    """Drops the traceback of a failure to write, which `report_write_failure` has logged in one line."""

    def filter(self, record: logging.LogRecord) -> bool:
        return not (record.exc_info and find_write_failure(record.exc_info[1]))


def _follow_causes(error: BaseException | None) -> Iterator[BaseException]:
    """Yield the error and those that led to it. The rollback after a failed write can fail in its turn."""
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def _classify(error: BaseException) -> WriteFailure | None:
    if isinstance(error, sqlite3.Error):
        # The low byte of an extended code is its family.
        return _BY_SQLITE_CODE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    if isinstance(error, OSError):
        return _BY_ERRNO.get(error.errno)
    return _BY_CLASS.get(type(error))
