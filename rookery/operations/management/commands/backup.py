"""The `backup` command."""

import os
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.core.management import CommandError

from core.commands import DatabaseCommand, is_migrated, show_progress
from rookery.operations import backups
from rookery.operations.backup_reminder import record_backup


class Command(DatabaseCommand):
    help = "Write the whole installation to one file, while it runs. The file holds every secret."
    # A backup is the way back from an upgrade, so taking one must not be the upgrade.
    migrates_first = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="- is standard output")

    def handle(self, *args: Any, **options: Any) -> None:
        # A job that lacks the site's variables must not replace a good backup with an empty one.
        if not backups.is_in_use():
            raise CommandError(
                f"{self.db_label} holds no player or Castle. Are DATABASE_URL and ROOKERY_DATA_DIR right?"
            )
        name = options["file"]
        try:
            with (
                _piped() if name == "-" else _replacing(Path(name)) as file,
                show_progress("Rows", None) as advance,
            ):
                backups.write_backup(file, advance)
        except OSError as error:
            raise CommandError(f"Cannot write {name}: {error.strerror}.") from error
        if is_migrated():
            record_backup()
            contents = backups.describe_contents()
        else:
            contents = "The database is not yet upgraded, so the earlier version can restore this."
        if name == "-":
            self.warn(f"Backed up. {contents}")
        else:
            self.stdout.write(f"Backed up to {name}. {contents}")


@contextmanager
def _piped() -> Iterator[IO[bytes]]:
    if sys.stdout.isatty():
        raise CommandError("A backup is not text. Send it to a file or a pipe.")
    # Taken first, since a progress bar puts itself in the place of sys.stdout.
    yield (file := sys.stdout.buffer)
    file.flush()


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """Yield a temporary file that replaces `path` on success, so that a failure keeps the old backup."""
    if path.exists() and not (path.is_file() and (path.stat().st_size == 0 or backups.is_backup(path))):
        raise CommandError(f"{path} exists and is not a Rookery backup, so it is left alone.")
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / "backup"
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
