"""A whole installation as one file, whichever database it is on.

Format 1 is gzipped JSON lines: a header that names the migrations, then each table's name and columns
followed by its rows, then "end". A restore builds those migrations' tables, fills them, and migrates on.
"""

import gzip
import json
import zlib
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, time
from pathlib import Path
from typing import IO, Any

from django.apps.registry import Apps
from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from accounts.models import Player
from castles.models import Castle
from core.consistent_reads import read_snapshot
from games.models import Game

FORMAT = 1
# Django fills these in by itself, and Rookery uses none of them.
_LEFT_OUT = "contenttypes", "auth"
# Downloads in progress, and the time of the last backup: a restored site needs backups of its own.
_TEMPORARY_MODELS = "transfers.ExportRequest", "transfers.ExportFile", "operations.LastBackup"
_ROWS_AT_ONCE = 2000


class BadBackupError(Exception):
    pass


def is_in_use() -> bool:
    """Return whether the database has any player or Castle. Raw SQL works whichever migrations have run."""
    if "accounts_player" not in connection.introspection.table_names():
        return False
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT (SELECT count(*) FROM accounts_player) + (SELECT count(*) FROM castles_castle)"
        )
        return bool(cursor.fetchone()[0])


def describe_contents() -> str:
    castles, players, games = (model.objects.count() for model in (Castle, Player, Game))
    return f"Castles: {castles:,}. Players: {players:,}. Games: {games:,}."


def is_backup(path: Path) -> bool:
    with suppress(gzip.BadGzipFile, EOFError, zlib.error), gzip.open(path) as lines:
        return b'"rookery_backup"' in lines.readline(100_000)
    return False


def write_backup(file: IO[bytes], advance: Callable[[int], None]) -> None:
    """Write every table from one snapshot. `advance` is called with the number of rows written.

    A database that is not yet migrated is written as it is, so that its own version can restore it.
    """
    loader = MigrationExecutor(connection).loader
    applied = sorted(each for each in loader.applied_migrations if each in loader.graph)
    latest_by_app = list(dict(applied).items())
    with gzip.open(file, "wt", encoding="ascii", compresslevel=3) as lines, read_snapshot():

        def put(value: object) -> None:
            lines.write(json.dumps(value, default=_to_json, sort_keys=True) + "\n")

        # Sessions are signed with the secret key, and a guest who loses their session cannot sign in again.
        put(
            {
                "rookery_backup": FORMAT,
                "migrations": latest_by_app,
                "secret_key": settings.SECRET_KEY,
            }
        )
        for model in _models(loader.project_state(latest_by_app).apps):
            columns = [field.attname for field in model._meta.concrete_fields]
            put({"table": model._meta.label, "columns": columns})
            for row in model._base_manager.order_by("pk").values_list(*columns).iterator():
                put(row)
                advance(1)
        put("end")


def restore_backup(file: IO[bytes], advance: Callable[[int], None]) -> str:
    """Load a backup into an unused database, migrate it, and return the backup's secret key.

    Raises BadBackupError if the file is damaged or too new, or the database is in use.
    """
    try:
        with gzip.open(file, "rt", encoding="ascii") as text:
            lines = map(json.loads, text)
            header = next(lines, None)
            if not isinstance(header, dict) or "rookery_backup" not in header:
                raise BadBackupError("it is not a Rookery backup")
            _fill(_migrate_to(header), lines, advance)
    except (OSError, EOFError, zlib.error, ValueError, LookupError) as error:
        raise BadBackupError("it is damaged, or is not a Rookery backup") from error
    call_command("migrate", verbosity=0, interactive=False)
    return str(header["secret_key"])


def _migrate_to(header: dict[str, Any]) -> Apps:
    executor = MigrationExecutor(connection)
    targets = [(app, name) for app, name in header["migrations"]]
    if header["rookery_backup"] != FORMAT or not all(target in executor.loader.graph for target in targets):
        raise BadBackupError("it was made by a later version of Rookery. Upgrade first")
    if is_in_use():
        raise BadBackupError("this database is in use. Restore into a new one")
    executor.migrate(targets)
    return executor.loader.project_state(targets).apps


@transaction.atomic
def _fill(apps: Apps, lines: Iterator[Any], advance: Callable[[int], None]) -> None:
    """Insert the backup's rows. Foreign keys are checked at commit, so the tables can come in any order."""
    line = next(lines, None)
    while isinstance(line, dict):
        model = apps.get_model(line["table"])
        fields = {field.attname: field for field in model._meta.concrete_fields}
        readers = [(column, fields[column].to_python) for column in line["columns"]]
        # Starting the server may have created rows, such as a Pool.
        model._base_manager.all().delete()
        rows: list[Model] = []
        while isinstance(line := next(lines, None), list):
            rows.append(
                model(**{column: read(value) for (column, read), value in zip(readers, line, strict=True)})
            )
            if len(rows) == _ROWS_AT_ONCE:
                advance(len(model._base_manager.bulk_create(rows)))
                rows = []
        advance(len(model._base_manager.bulk_create(rows)))
    # Reading past the last line makes gzip verify its checksum.
    if line != "end" or next(lines, None) is not None:
        raise BadBackupError("it is cut short")
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), _models(apps)):
            cursor.execute(statement)


def _models(apps: Apps) -> list[type[Model]]:
    return [
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label not in _LEFT_OUT and model._meta.label not in _TEMPORARY_MODELS
    ]


def _to_json(value: object) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    raise TypeError(f"A backup cannot hold {type(value)}")
