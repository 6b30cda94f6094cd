"""Makes the test database really refuse writes, on every connection of this process."""

from contextlib import contextmanager

from django.core.cache import cache
from django.db import connection
from django.db.backends.signals import connection_created


@contextmanager
def read_only_database(*, reconnects=True):
    """Without `reconnects`, a connection opened in the block stays read-only, as with a read-only file."""

    def restrict(connection, **_):
        is_sqlite = connection.vendor == "sqlite"
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA query_only=ON" if is_sqlite else "SET default_transaction_read_only=on")

    connection.close()
    connection_created.connect(restrict)
    try:
        yield
    finally:
        connection_created.disconnect(restrict)
        if reconnects:
            connection.close()
            if connection.vendor == "postgresql":
                connection.pool.drain()
        cache.clear()


@contextmanager
def full_database():
    """SQLite may not add a page to its file, and has none free."""
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        most = cursor.execute("PRAGMA max_page_count").fetchone()[0]
        cursor.execute("PRAGMA max_page_count=1")
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute(f"PRAGMA max_page_count={most}")
        cache.clear()
