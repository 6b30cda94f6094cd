"""Writes games as an Excel workbook, one game a row."""

import io
from collections.abc import Iterable

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from formats.writers.rows import ExportedGame, make_rows

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
DISCIPLINE: str | None = None


def write_games(games: Iterable[ExportedGame], site: str) -> bytes:
    book, saved = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("Games")

    def as_text(value: str) -> object:
        """Return a cell that Excel will not take for a formula or a date."""
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", value))
        cell.data_type, cell.number_format = "s", "@"
        return cell

    for row in make_rows(games):
        sheet.append([as_text(value) if isinstance(value, str) else value for value in row])
    book.save(saved)
    return saved.getvalue()
