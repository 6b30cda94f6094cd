"""The `restore` command."""

import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.utils import timezone

from core.commands import DatabaseCommand, show_progress
from rookery.operations import backups


class Command(DatabaseCommand):
    help = "Load a backup into a new database, of either kind."
    migrates_first = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="- is standard input")

    def handle(self, *args: Any, **options: Any) -> None:
        name = options["file"]
        try:
            with (
                sys.stdin.buffer if name == "-" else Path(name).open("rb") as file,
                show_progress("Rows", None) as advance,
            ):
                secret_key = backups.restore_backup(file, advance)
        except (OSError, backups.BadBackupError) as error:
            raise CommandError(f"Cannot restore {name}: {getattr(error, 'strerror', error)}.") from error
        stored = settings.DATA_DIR / "secret_key"
        # Another database may have been served from this folder, and its guests' sessions need its key.
        if stored.exists() and stored.read_text().strip() != secret_key:
            stored.rename(stored.with_suffix(f".until-{timezone.now():%Y%m%d-%H%M%S}"))
        stored.touch(mode=0o600)
        stored.write_text(secret_key)
        self.stdout.write(
            f"Restored. {backups.describe_contents()} The secret key is in {stored}. Start the server afresh."
        )
