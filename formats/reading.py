"""The way in: tells a file's format from its content, and holds it to the limits."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from formats import text
from formats.readers import egd, fesa, kif, member_list, opengotha, pgn, results_table, sgf, swiss, trf
from formats.records import (
    BadFileError,
    BadRowsError,
    GameRecord,
    Hints,
    LevelRecord,
    NoResultsError,
    Record,
    Row,
)
from formats.text import decode_text
from formats.workbooks import read_sheets

LARGEST_FILE = 50_000_000
LARGEST_UNPACKED = 250_000_000
MOST_GAMES = 500_000
MOST_FILES_IN_A_ZIP = 20_000
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_TEXT_FORMATS = opengotha, sgf, pgn, kif, trf, fesa, egd

Warn = Callable[[str], None]


def sample_table(data: bytes, hints: Hints) -> tuple[list[list[str]], dict[str, int]] | None:
    """The top of each column of the first table, and the roles that they are given."""
    for _part, content in _parts(data, lambda words: None):
        if isinstance(content, str) and any(reader.recognises(content[:50_000]) for reader in _TEXT_FORMATS):
            return None
        rows = text.split_rows(content) if isinstance(content, str) else content
        if swiss.recognises(rows):
            return None
        if any(len(row.cells) > 1 for row in rows[:50]):
            return results_table.sample_columns(rows, hints)
    return None


def read_records(data: bytes, hints: Hints, warn: Warn) -> list[Record]:
    """With a Problem in place of each bad row."""
    records: list[Record] = []
    parts, unread = list(_parts(data, warn)), []
    for part, content in parts:
        try:
            records += (_with_origin(each, part, hints) for each in _read_part(content, hints))
        except BadRowsError as error:
            records += (replace(each, part=part) for each in error.problems)
        except NoResultsError as error:
            unread.append(error)
            if len(parts) > 1:
                warn(f"{part} holds no results that can be read, and is left out.")
        except BadFileError as error:
            raise BadFileError(f"{part}: {error}" if part else error) from error
        if len(records) > MOST_GAMES:
            raise _too_many()
    if len(unread) == len(parts):
        raise unread[0] if unread else BadFileError("it is empty")
    return records


def read_levels(
    data: bytes, discipline: str | None = "chess", warn: Warn = lambda words: None
) -> list[LevelRecord]:
    """From the first sheet that lists members. With no `discipline`, each row has to name its game."""
    for _part, content in _parts(data, warn):
        rows = text.split_rows(content) if isinstance(content, str) else content
        if (levels := member_list.read(rows, discipline)) is not None:
            return levels
    raise BadFileError("it needs a header row with the columns player,level")


def _with_origin(record: Record, part: str, hints: Hints) -> Record:
    # Every reader dates through `Dates.read`, which returns the hint itself where the file has no date.
    if isinstance(record, GameRecord) and record.played_at is hints.day:
        return replace(record, part=part, is_undated=True)
    return replace(record, part=part) if part else record


def _read_part(content: str | list[Row], hints: Hints) -> list[Record]:
    if isinstance(content, str):
        for reader in _TEXT_FORMATS:
            if reader.recognises(content[:50_000]):
                found: list[Record] = reader.read(content, hints)
                return found
        if content.count("\n") > 2 * MOST_GAMES:
            raise _too_many()
        content = text.split_rows(content)
    if len(content) > MOST_GAMES + results_table.ROWS_ABOVE_A_HEADER:
        raise _too_many()
    return swiss.read(content, hints) if swiss.recognises(content) else results_table.read(content, hints)


def _too_many() -> BadFileError:
    return BadFileError(f"it has more than the limit of {MOST_GAMES:,} games")


def _parts(data: bytes, warn: Warn, name: str = "") -> Iterator[tuple[str, str | list[Row]]]:
    """Each text or sheet, under the name by which an error should point to it."""
    if len(data) > LARGEST_FILE:
        raise BadFileError(f"{name or 'it'} is larger than the limit of {LARGEST_FILE // 1_000_000} MB")
    if data.startswith(b"PK\x03\x04"):
        files = _files_in(data)
        if not {"xl/workbook.xml", "content.xml"} & files.keys():
            if name:
                raise BadFileError(f"{name} is a zip inside a zip. Unpack it first")
            yield from _archive(files, warn)
            return
    elif not data.startswith(_OLD_EXCEL):
        if data.strip():
            text, guessed = decode_text(data)
            if guessed:
                warn(f"{name or 'The file'} is not UTF-8, so it is read as {guessed}. Check the names.")
            yield name, text
        return
    sheets = {sheet: rows for sheet, rows in read_sheets(data).items() if rows}
    for sheet, rows in sheets.items():
        yield f"{name} {sheet}".strip() if len(sheets) > 1 else name, rows


def _archive(files: dict[str, Callable[[], bytes]], warn: Warn) -> Iterator[tuple[str, str | list[Row]]]:
    for name in sorted(files):
        if not any(each.startswith((".", "__MACOSX")) for each in PurePosixPath(name).parts):
            try:
                yield from _parts(files[name](), warn, name)
            except text.NotTextError:
                warn(f"{name} is not text, and is left out.")


def _files_in(data: bytes) -> dict[str, Callable[[], bytes]]:
    """Nothing is unpacked yet, and zipfile never unpacks more of a file than it declares."""
    damage = zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError, NotImplementedError
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except damage as error:
        raise BadFileError("it is a damaged zip or workbook") from error
    files = [each for each in archive.infolist() if not each.filename.endswith("/")]
    if len(files) > MOST_FILES_IN_A_ZIP or sum(each.file_size for each in files) > LARGEST_UNPACKED:
        raise BadFileError(
            f"it unpacks to more than {MOST_FILES_IN_A_ZIP:,} files or {LARGEST_UNPACKED // 10**6} MB"
        )

    def unpack(file: zipfile.ZipInfo) -> bytes:
        try:
            with archive.open(file) as opened:
                return opened.read(min(file.file_size, LARGEST_FILE) + 1)
        except damage as error:
            raise BadFileError(f"{file.filename} in it is damaged, or locked with a password") from error

    return {file.filename: partial(unpack, file) for file in files}
