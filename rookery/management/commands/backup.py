import os
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from accounts.commands import DatabaseCommand, progress
from rookery import backups


class Command(DatabaseCommand):
    help = "Write the whole installation to one file, while it runs. The file holds every secret."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        path: Path = options["file"]
        try:
            # Written beside it first, so that a failure does not cost the backup before.
            with tempfile.TemporaryDirectory(dir=path.parent) as folder, progress("Rows", None) as advance:
                draft = Path(folder) / "backup"
                draft.touch(mode=0o600)
                with draft.open("wb") as file:
                    backups.write(file, advance)
                    file.flush()
                    os.fsync(file.fileno())
                draft.replace(path)
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror}.") from error
        self.stdout.write(f"Backed up to {path}.")
