"""From bytes to rows of named cells, however the spreadsheet saved them."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeVar

from games.files.records import BadFileError, BadRowsError, Problem

T = TypeVar("T")

LARGEST_FILE = 50_000_000
_SEPARATORS = ",;\t|"
_SWALLOWED_ROW = re.compile(rf"[\r\n].*[{_SEPARATORS}]")
_ROWS_ABOVE_A_HEADER = 20
_MARKED_ENCODINGS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}


def decode(data: bytes) -> tuple[str, str | None]:
    """The text, and the name of its encoding if that had to be guessed."""
    if len(data) > LARGEST_FILE:
        raise BadFileError(f"it is larger than the limit of {LARGEST_FILE // 1_000_000} MB")
    encoding = next((name for mark, name in _MARKED_ENCODINGS.items() if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and data[:8].count(0) == 4:
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    try:
        text, guessed = data.decode(encoding), None
    except UnicodeDecodeError:
        guessed = "Shift-JIS" if _looks_japanese(data) else "Windows-1252"
        text = data.decode("cp932" if guessed == "Shift-JIS" else "cp1252", errors="replace")
    if "\0" in text or (guessed and "\ufffd" in text):
        raise BadFileError("it is not text in a known encoding. Save it as CSV in UTF-8")
    return text, guessed


def _looks_japanese(data: bytes) -> bool:
    """Misread Western accents come out as half-width kana, or as kanji inside Latin words."""
    try:
        text = data.decode("cp932")
    except UnicodeDecodeError:
        return False
    words = re.findall(r"(?<![A-Za-z])[\u3000-\u9fff]+(?![A-Za-z])", text)
    return 2 * sum(map(len, words)) > sum(not letter.isascii() for letter in text)


def read_rows(text: str, required: list[str], parse: Callable[[int, dict[str, str]], T | None]) -> list[T]:
    """Parse the rows under the header. `parse` raises ValueError to refuse one; all are reported."""
    rows, header = _find_header(text, required)
    parsed, problems = [], []
    for line, cells in rows:
        if not any(cells) or _column_names(cells) == header:
            continue
        try:
            if any(cells[len(header) :]):
                raise ValueError("it has more cells than the header. Put quotes around a name with a comma")
            if any(_SWALLOWED_ROW.search(cell) for cell in cells):
                raise ValueError("a quote is left open, and swallows the next row")
            if (record := parse(line, dict(zip(header, cells, strict=False)))) is not None:
                parsed.append(record)
        except ValueError as error:
            problems.append(Problem(line, str(error)))
    if problems:
        raise BadRowsError(problems)
    return parsed


def _find_header(text: str, required: list[str]) -> tuple[Iterator[tuple[int, list[str]]], list[str]]:
    if not text.strip():
        raise BadFileError("it is empty")
    nearest: set[str] = set()
    for separator in _SEPARATORS:
        rows = _rows(text, separator)
        try:
            for line, cells in islice(rows, _ROWS_ABOVE_A_HEADER + 1):
                header = _column_names(cells)
                nearest = max(nearest, set(required) & set(header), key=len)
                if set(required) <= set(header):
                    if twice := [name for name in header if name and header.count(name) > 1]:
                        raise BadFileError(f"line {line}: there are two columns named {twice[0]}")
                    return rows, header
        except BadRowsError:
            continue
    missing = ", ".join(name for name in required if name not in nearest)
    raise BadFileError(f"it needs a header row with the columns {','.join(required)}. Missing: {missing}")


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadRowsError(
            [Problem(line, f"it is not valid CSV ({error}). Is a quote left open?")]
        ) from error


def _column_names(cells: list[str]) -> list[str]:
    return [re.sub(r"[\s-]+", "_", cell.casefold()) for cell in cells]
