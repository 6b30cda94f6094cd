"""Decodes bytes into text, and splits text into rows of cells, guessing the encoding and the separator."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from formats.errors import FileCode, make_text
from formats.records import BadFileError, BadRowsError, Problem, Row

_SEPARATORS = ",;\t|"
_SWALLOWED_ROW = re.compile(rf"[\r\n].*[{_SEPARATORS}]")
# The encoding that an SGF or XML file declares.
_DECLARED = re.compile(rb"""(?:CA\[|encoding=["'])([\w-]{3,20})""")
_MARKED_ENCODINGS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}


class NotTextError(BadFileError):
    """The bytes are not text in any encoding that is tried."""


def decode_text(data: bytes) -> tuple[str, str | None]:
    """Return the text, and the name of its encoding if that had to be guessed. Raise NotTextError."""
    encoding = next((name for mark, name in _MARKED_ENCODINGS.items() if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and data[:8].count(0) == 4:
        encoding = "utf-16-le" if data[0] else "utf-16-be"
    declared = [name.decode() for name in _DECLARED.findall(data[:2000])]
    for name in encoding, *declared:
        with suppress(UnicodeError, LookupError):
            if "\0" not in (text := data.decode(name)):
                return text, None
    guessed = "Shift-JIS" if _is_shift_jis(data) else "Windows-1252"
    text = data.decode("cp932" if guessed == "Shift-JIS" else "cp1252", errors="replace")
    if "\0" in text or "\ufffd" in text:
        raise NotTextError(make_text(FileCode.NOT_TEXT))
    return text, guessed


def _is_shift_jis(data: bytes) -> bool:
    """Return whether the bytes decode to Japanese words.

    Western accents can decode too, but they come out as half-width kana, or as kanji inside Latin words.
    """
    try:
        text = data.decode("cp932")
    except UnicodeDecodeError:
        return False
    words = re.findall(r"(?<![A-Za-z])[\u3000-\u9fff]+(?![A-Za-z])", text)
    return 2 * sum(map(len, words)) > sum(not letter.isascii() for letter in text)


def split_rows(text: str) -> Iterator[Row]:
    """Yield the rows that are not blank. Raise BadRowsError if the text is not valid CSV."""
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=_guess_separator(text), skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and any(map(_SWALLOWED_ROW.search, cells)):
                raise BadRowsError([Problem(line, make_text(FileCode.OPEN_QUOTE))])
            if any(stripped := list(map(str.strip, cells))):
                yield Row(line, stripped)
            line = reader.line_num + 1
    except csv.Error as error:
        raise BadRowsError([Problem(line, make_text(FileCode.INVALID_CSV, detail=str(error)))]) from error


def _guess_separator(text: str) -> str:
    """Return the separator that splits the most lines alike. The comma loses a tie, as names can hold one."""
    lines = re.sub(r'"[^"\r\n]*"', "", text[:20_000]).splitlines()

    def regularity(separator: str) -> int:
        counts = Counter(line.count(separator) for line in lines if separator in line)
        return max(counts.values(), default=0)

    return max(reversed(_SEPARATORS), key=regularity)
