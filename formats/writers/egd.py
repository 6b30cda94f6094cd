"""Writes one section of a go tournament as the European Go Database's table."""

from collections import Counter
from decimal import Decimal

from formats.writers.crosstable import (
    Cell,
    Crosstable,
    Row,
    align_columns,
    clean_text,
    format_number,
    split_name,
)
from ratings.engine.disciplines import RANKED

ENCODING = "ascii"
# Every row needs a rank, a country and a club.
NO_RANK, _NO_COUNTRY, _NO_CLUB = "30k", "XX", "xxx"


def write_tournament(table: Crosstable) -> str:
    """Return the table. Each cell states its own handicap, so the header says that none is implied."""
    header = {
        "CL": table.egf_class,
        "EV": table.name,
        "PC": f"{table.country}, {table.city}" if table.country or table.city else "",
        "DT": f"{table.starts_on},{table.ends_on}",
        "HA": "h9",
        "KM": _find_komi(table),
        "TM": table.time_control,
    }
    lines = [f"; {code}[{clean_text(text, ENCODING)}]" for code, text in header.items() if text]
    first = table.rows[0]
    headings = ["; Pl", "Name", "Rk", "Co", "Club", *_list_scores(first), *[""] * len(first.cells), ""]
    rows = [
        [
            f"{place:4}",
            " ".join(clean_text(part, ENCODING).replace(" ", "_") or "_" for part in split_name(row.name)),
            row.rank or NO_RANK,
            table.country or _NO_COUNTRY,
            _NO_CLUB,
            # With a decimal, a score of 0 cannot be taken for a round.
            *(format_number(score or Decimal(0), 1) for score in _list_scores(row).values()),
            *map(_format_cell, row.cells),
            f"|{row.federation_id}" if row.federation_id else "",
        ]
        for place, row in enumerate(table.rows, 1)
    ]
    return "".join(f"{line}\n" for line in [*lines, ";", *align_columns([headings, *rows])])


def _list_scores(row: Row) -> dict[str, Decimal | None]:
    """Return what decides the place, by heading. In a McMahon, the points do not."""
    return dict(row.tiebreaks) if "MMS" in row.tiebreaks else {"Pts": row.points, **row.tiebreaks}


def _find_komi(table: Crosstable) -> str:
    """Return the most usual komi of the even games, or "" if there were none."""
    played = [cell.odds for row in table.rows for cell in row.cells if cell.opponent]
    komis = Counter(odds.komi for odds in played if odds.komi is not None and RANKED["go"].is_even(odds))
    return f"{komis.most_common(1)[0][0]:g}" if komis else ""


def _format_cell(cell: Cell) -> str:
    if not cell.opponent:
        return f"0{cell.mark}"
    # A game with no stones and less komi than an even one has a handicap of 1.
    stones = cell.odds.handicap or ("0" if RANKED["go"].is_even(cell.odds) else "1")
    return f"{cell.opponent}{cell.mark}/{'b' if cell.moves_first else 'w'}{stones}"
