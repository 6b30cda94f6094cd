"""Base classes for management commands, and their progress bar."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import psycopg
from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.management import BaseCommand, CommandError, call_command
from django.db import Error as DatabaseError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

# Moves a progress bar on by this many steps.
Advance = Callable[[int], None]


class PlainCommand(BaseCommand):
    """A command that reports a refused change as one message instead of a traceback."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except BrokenPipeError:
            # A reader such as `head` closed the pipe. Discard the rest, or the flush at exit would fail too.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return None
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        except PermissionDenied as error:
            raise CommandError(error) from error

    def warn(self, message: str) -> None:
        self.stderr.write(message, self.style.WARNING)


class DatabaseCommand(PlainCommand):
    """A command that creates or upgrades the database before it runs."""

    migrates_first = True

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            self.prepare(**options)
            return super().execute(*args, **options)
        except (DatabaseError, psycopg.Error) as error:
            raise CommandError(f"{self.db_label} failed: {' '.join(str(error).split())}") from error

    @property
    def db_label(self) -> str:
        """Return the words that name the database in an error. Its URL is left out: it has a password."""
        location = "DATABASE_URL" if settings.DATABASE_URL else connection.settings_dict["NAME"]
        return f"The database ({location})"

    def prepare(self, **options: Any) -> None:
        """Check the connection, and apply outstanding migrations if `migrates_first` is set."""
        if connection.vendor == "postgresql":
            # Connect directly: the connection pool would hide the reason for a failure behind a time-out.
            psycopg.connect(**connection.get_connection_params()).close()
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            if self.migrates_first and not is_migrated():
                call_command("migrate", verbosity=0, interactive=False)


def is_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


@contextmanager
def show_progress(description: str, total: int | None) -> Iterator[Advance]:
    """Yield a function that advances a progress bar. The bar is drawn if standard error is a terminal."""
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        yield partial(bar.advance, bar.add_task(description, total=total))
