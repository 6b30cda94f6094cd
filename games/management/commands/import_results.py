import json
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.db import transaction

from accounts.commands import DatabaseCommand, progress
from accounts.models import Player
from castles.access import is_organizer
from castles.founding import found_castle
from castles.models import Castle, Discipline
from games import importing
from games.files import dates, reading
from games.files.records import REVERSED, BadFileError, BadRowsError, GameRecord, Hints
from ratings import worker
from ratings.models import PendingChange


def _date(text: str) -> date | datetime:
    try:
        return dates.parse_time(text)
    except ValueError as error:
        raise ArgumentTypeError(error) from error


def _meaning(text: str) -> tuple[str, str]:
    written, _equals, meant = text.rpartition("=")
    if meant not in REVERSED:
        raise ArgumentTypeError("it has to end in =1-0, =0-1 or =1/2-1/2")
    return written, meant


class Command(DatabaseCommand):
    help = "Enter a file's games as confirmed, and rate them. A failed import changes nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path, help="a spreadsheet, a tournament file, game records, or a zip of them")
        add("--castle", required=True, metavar="SLUG", help="the Castle's name in its address")
        add("--create", action="store_true", help="make the Castle, in UTC, if it is missing")
        add("--organizer", metavar="USER", help="the username of the organizer who attests to the games")
        add("--game", choices=Discipline.values, help="for rows that name none; chess if not given")
        add("--levels", type=Path, metavar="FILE", help="a table of starting levels: player,level")
        add("--date", type=_date, help="for rows that have none")
        add(
            "--lookalikes",
            choices=["skip", "add"],
            help="what to do with rows that look like games reported live",
        )
        add("--date-order", choices=["dmy", "mdy"], help="how to read 03/04/2026, if the file does not show")
        add(
            "--result",
            type=_meaning,
            action="append",
            default=[],
            metavar="WRITTEN=MEANT",
            help="such as Jan-00=1-0",
        )
        add("--dry-run", action="store_true", help="check and count, and change nothing")
        add("--json", action="store_true", help="print the counts as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        self.as_json = options["json"]
        with self._blaming(options["file"]):
            hints = Hints(
                options["game"], options["date"], options["date_order"], results=dict(options["result"])
            )
            records = reading.read_games(self._read(options["file"]), hints, self.warn)
        played = list(dict.fromkeys(each.discipline for each in records if isinstance(each, GameRecord)))
        with transaction.atomic():
            castle, actor = self._castle_and_importer(
                options["castle"], options["organizer"], options["create"], played
            )
            # Levels go first, so that the games are rated once.
            of_levels = options["game"] or (None if len(played) > 1 else (played or castle.disciplines)[0])
            levels = self._import_levels(actor, castle, options["levels"], of_levels)
            with self._blaming(options["file"]), progress("Importing", len(records)) as advance:
                summary = importing.import_games(
                    actor=actor,
                    castle=castle,
                    records=records,
                    lookalikes=options["lookalikes"] or "ask",
                    advance=advance,
                )
            summary.new_players += levels.new_players
            summary.warnings += levels.warnings
            transaction.set_rollback(options["dry_run"])
        if not options["dry_run"]:
            with progress("Rating", PendingChange.objects.count()) as advance:
                worker.drain(bulk=True, wait=True, advance=advance)
        self._print(summary, castle, options["dry_run"])

    def _import_levels(
        self, actor: Player | None, castle: Castle, path: Path | None, discipline: str | None
    ) -> importing.Summary:
        if path is None:
            return importing.Summary()
        with self._blaming(path):
            return importing.import_levels(
                actor=actor,
                castle=castle,
                records=reading.read_levels(self._read(path), discipline, self.warn),
            )

    def _read(self, path: Path) -> bytes:
        try:
            with path.open("rb") as file:
                return file.read(reading.LARGEST_FILE + 1)
        except OSError as error:
            raise BadFileError(error.strerror) from error

    @contextmanager
    def _blaming(self, path: Path) -> Iterator[None]:
        try:
            yield
        except BadRowsError as error:
            if self.as_json:
                self.stdout.write(json.dumps({"games": 0, "skipped": 0, "rejected": len(error.problems)}))
            raise CommandError(f"Nothing was imported, because of these rows in {path}:\n{error}") from error
        except BadFileError as error:
            raise CommandError(f"Cannot read {path}: {error}.") from error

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

    def _print(self, summary: importing.Summary, castle: Castle, dry_run: bool) -> None:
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
