"""A section's standings as CSV."""

import csv
import io
from decimal import Decimal

from core.spreadsheets import escape_formula
from formats.writers.crosstable import format_number
from tournaments.standings_cache import Table

# The fewest decimals of a tie-break, by its code up to any "/". The rest count wins, places or ranks.
_DECIMALS = {"BH": 1, "FB": 1, "PS": 1, "KS": 1, "SB": 2, "AOB": 2}


def write_standings(table: Table) -> str:
    """Return a header and, once round 1 is over, a row for each entrant in order of place."""
    codes = list(table.standings[0].tiebreaks if table.standings else table.snapshot.tiebreaks)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["place", "player", "points", *codes])
    # Entrants who tie completely are numbered on, by name, as in the tables that clubs publish.
    for number, row in enumerate(table.standings, 1):
        name = escape_formula(table.snapshot.entrants_by_id[row.entrant].name)
        tiebreaks = [_format_tiebreak(code, row.tiebreaks.get(code)) for code in codes]
        writer.writerow([number if row.place else "", name, format_number(row.points, 1), *tiebreaks])
    return text.getvalue()


def _format_tiebreak(code: str, value: Decimal | None) -> str:
    return "" if value is None else format_number(value, _DECIMALS.get(code.partition("/")[0], 0))
