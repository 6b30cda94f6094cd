"""What the commands that read a results file have in common."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from pathlib import Path
from typing import Any

from castles.models import Discipline
from formats import dates, reading
from formats.records import REVERSED, BadFileError, GameRecord, Hints, Record


def add_file_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, help="a spreadsheet, a tournament file, game records, or a zip of them")
    add("--game", choices=Discipline.values, help="for rows that name none; chess if not given")
    add("--levels", type=Path, metavar="FILE", help="a table of starting levels: player,level")
    add("--date", type=_date, help="for rows that have none")
    add("--date-order", choices=["dmy", "mdy"], help="how to read 03/04/2026, if the file does not show")
    add(
        "--result",
        type=_meaning,
        action="append",
        default=[],
        metavar="WRITTEN=MEANT",
        help="such as Jan-00=1-0",
    )


def read_file(options: Mapping[str, Any], warn: reading.Warn) -> list[Record]:
    hints = Hints(options["game"], options["date"], options["date_order"], results=dict(options["result"]))
    return reading.read_records(read_bytes(options["file"]), hints, warn)


def list_disciplines(records: Iterable[Record]) -> list[str]:
    return list(dict.fromkeys(each.discipline for each in records if isinstance(each, GameRecord)))


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(reading.LARGEST_FILE + 1)
    except OSError as error:
        raise BadFileError(error.strerror) from error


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
