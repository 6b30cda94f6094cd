import json
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.db import transaction

from accounts.models import Player
from castles.access import is_organizer
from castles.founding import found_castle
from castles.models import Castle
from core.commands import DatabaseCommand, show_progress
from formats import reading
from formats.records import BadFileError, BadRowsError
from ratings import worker
from ratings.models import PendingChange
from transfers import imports
from transfers.command_options import add_file_arguments, list_disciplines, read_bytes, read_file
from transfers.duplicate_rows import Doubt
from transfers.file_errors import word_for_command
from transfers.import_plan import Lookalikes

# A script that imports its undated sheet each night, with that night's date, must get through.
_WITHOUT_AN_ANSWER: Lookalikes = {Doubt.SAME_DAY: "ask", Doubt.DIFFERS: "ask", Doubt.UNDATED: "skip"}


class Command(DatabaseCommand):
    help = "Enter a file's games as confirmed, and rate them. A failed import changes nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)
        add = parser.add_argument
        add("--castle", required=True, metavar="SLUG", help="the Castle's name in its address")
        add("--create", action="store_true", help="make the Castle, in UTC, if it is missing")
        add("--organizer", metavar="USER", help="the username of the organizer who attests to the games")
        add(
            "--lookalikes",
            choices=["skip", "add"],
            help="what to do with rows that look like games that the Castle has",
        )
        add("--dry-run", action="store_true", help="check and count, and change nothing")
        add("--json", action="store_true", help="print the counts as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        self.as_json = options["json"]
        with self._blaming(options["file"]):
            records = read_file(options, self.warn)
        played = list_disciplines(records)
        with transaction.atomic():
            castle, actor = self._castle_and_importer(
                options["castle"], options["organizer"], options["create"], played
            )
            # Levels go first, so that the games are rated once.
            of_levels = options["game"] or (None if len(played) > 1 else (played or castle.disciplines)[0])
            levels = self._import_levels(actor, castle, options["levels"], of_levels)
            with self._blaming(options["file"]), show_progress("Importing", len(records)) as advance:
                summary = imports.import_games(
                    actor=actor,
                    castle=castle,
                    records=records,
                    lookalikes=options["lookalikes"] or _WITHOUT_AN_ANSWER,
                    advance=advance,
                )
            summary.new_players += levels.new_players
            summary.levels = levels.levels
            summary.warnings += levels.warnings
            transaction.set_rollback(options["dry_run"])
        if not options["dry_run"]:
            with show_progress("Rating", PendingChange.objects.count()) as advance:
                worker.apply_pending_changes(bulk=True, wait=True, advance=advance)
        self._print(summary, castle, options["dry_run"])

    def _import_levels(
        self, actor: Player | None, castle: Castle, path: Path | None, discipline: str | None
    ) -> imports.Summary:
        if path is None:
            return imports.Summary()
        with self._blaming(path):
            return imports.import_levels(
                actor=actor,
                castle=castle,
                records=reading.read_levels(read_bytes(path), discipline, self.warn),
            )

    @contextmanager
    def _blaming(self, path: Path) -> Iterator[None]:
        try:
            yield
        except BadRowsError as error:
            if self.as_json:
                self.stdout.write(json.dumps({"games": 0, "skipped": 0, "rejected": len(error.problems)}))
            rows = word_for_command(error)
            raise CommandError(f"Nothing was imported, because of these rows in {path}:\n{rows}") from error
        except BadFileError as error:
            raise CommandError(f"Cannot read {path}: {word_for_command(error)}.") from error

    def _castle_and_importer(
        self, slug: str, username: str | None, create: bool, played: list[str]
    ) -> tuple[Castle, Player | None]:
        if username:
            actor = Player.objects.filter(user__username__iexact=username).first()
            if actor is None:
                raise CommandError(f"There is no user {username!r}.")
        else:
            actor = Player.objects.filter(user__is_superuser=True).order_by("pk").first()
        if castle := Castle.objects.filter(slug=slug).first():
            return castle, actor if actor and (username or is_organizer(actor, castle)) else None
        if not create:
            raise CommandError(f"There is no Castle {slug!r}. Give --create to make it.")
        try:
            Castle(slug=slug).clean_fields(exclude=["name"])
        except ValidationError as error:
            raise CommandError("--castle takes up to 50 letters, digits, hyphens and underscores.") from error
        name = slug.replace("-", " ").replace("_", " ").title()
        return found_castle(actor=actor, name=name, disciplines=played, slug=slug), actor

    def _print(self, summary: imports.Summary, castle: Castle, dry_run: bool) -> None:
        for warning in summary.warnings:
            self.warn(warning)
        if self.as_json:
            counts = {name: getattr(summary, name) for name in ("games", "skipped", "waiting", "new_players")}
            self.stdout.write(json.dumps({**counts, "rejected": 0}))
            return
        self.stdout.write(
            f"{'Dry run for' if dry_run else 'Imported into'} {castle}. Games added: {summary.games:,}. "
            f"Skipped: {summary.skipped:,}. New players: {summary.new_players:,}."
        )
        if summary.waiting:
            self.stdout.write(f"Games that wait for a player to accept them: {summary.waiting:,}.")
        if summary.levels:
            self.stdout.write(f"Levels set: {summary.levels:,}.")
