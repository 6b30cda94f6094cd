"""Writes games as CSV, one game a row."""

import csv
import io
from collections.abc import Iterable

from core.spreadsheets import escape_formula
from formats.writers.rows import ExportedGame, make_rows

CONTENT_TYPE = "text/csv; charset=utf-8"
DISCIPLINE: str | None = None


def write_games(games: Iterable[ExportedGame], site: str) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(
        [escape_formula(cell) if isinstance(cell, str) else cell for cell in row] for row in make_rows(games)
    )
    # Excel reads UTF-8 only after a byte order mark.
    return text.getvalue().encode("utf-8-sig")
