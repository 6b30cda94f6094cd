from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from accounts.commands import DatabaseCommand, progress
from rookery import backups


class Command(DatabaseCommand):
    help = "Load a backup into a new database, of either kind."
    migrates_first = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        path: Path = options["file"]
        try:
            with path.open("rb") as file, progress("Rows", None) as advance:
                secret_key = backups.restore(file, advance)
        except (OSError, backups.BadBackupError) as error:
            raise CommandError(f"Cannot restore {path}: {getattr(error, 'strerror', error)}.") from error
        stored = settings.DATA_DIR / "secret_key"
        stored.touch(mode=0o600)
        stored.write_text(secret_key)
        self.stdout.write(f"Restored {path}. Its secret key is in {stored}. Start the server afresh.")
