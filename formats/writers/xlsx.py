"""Writes games as an Excel workbook, one game a row."""

import io
import re
from collections.abc import Iterable

from xlsxwriter import Workbook

from formats.writers.rows import ExportedGame, make_rows

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
DISCIPLINE: str | None = None

_NOT_ALLOWED_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def write_games(games: Iterable[ExportedGame], site: str) -> bytes:
    saved = io.BytesIO()
    with Workbook(saved, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("Games")
        # Excel takes no cell in this format for a formula or a date, even after it is edited.
        as_text = book.add_format({"num_format": "@"})
        for row, values in enumerate(make_rows(games)):
            for column, value in enumerate(values):
                if value and isinstance(value, str):
                    sheet.write_string(row, column, _NOT_ALLOWED_IN_XML.sub("", value), as_text)
                elif isinstance(value, int | float):
                    sheet.write_number(row, column, value)
    return saved.getvalue()
