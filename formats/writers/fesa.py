"""Writes one section of a shogi tournament as the table that an organizer sends to FESA."""

from formats.writers.crosstable import (
    Cell,
    Crosstable,
    Row,
    align_columns,
    clean_text,
    format_number,
    split_name,
)
from ratings.engine.ranks import read_rank

ENCODING = "iso-8859-1"
_GRADES = {"k": "Kyu", "d": "Dan", "p": "Pro"}
_HANDICAPS = {
    "sente": "s",
    "lance": "l",
    "bishop": "b",
    "rook": "r",
    "rook and lance": "rl",
    "two pieces": "2p",
    "four pieces": "4p",
    "five pieces": "5p",
    "six pieces": "6p",
}


def write_tournament(table: Crosstable) -> str:
    """Return the table. FESA knows players by name, so their ids are comments at the end."""
    dates = " to ".join(map(str, sorted({table.starts_on, table.ends_on})))
    title = ", ".join(filter(None, [table.name, table.city, table.country, dates]))
    header = [title, str(table.ends_on), table.time_control and f"Time control: {table.time_control}"]
    rounds = " ".join(str(number) for number, _cell in enumerate(table.rows[0].cells, 1))
    results = align_columns([[_format_cell(cell) for cell in row.cells] for row in table.rows])
    rows = [
        [
            str(place),
            "".join(f"[{clean_text(part, ENCODING)}]" for part in split_name(row.name)),
            table.country,
            _format_grade(row),
            "" if row.rating is None else str(row.rating),
            f"[{cells}]",
            format_number(row.points),
        ]
        for place, (row, cells) in enumerate(zip(table.rows, results, strict=True), 1)
    ]
    lines = [
        *(f"[{clean_text(text, ENCODING)}]" for text in header if text),
        *align_columns([["Nr", "Name", "Nat", "Grade", "ELO", rounds, "Pts"], *rows]),
        *(f"; Id of {n}: {row.federation_id}" for n, row in enumerate(table.rows, 1) if row.federation_id),
    ]
    return "".join(f"{line}\n" for line in lines)


def _format_grade(row: Row) -> str:
    rank = read_rank(row.rank)
    return f"{rank.number} {_GRADES[rank.kind]}" if rank else ""


def _format_cell(cell: Cell) -> str:
    if not cell.odds.handicap:
        return f"{cell.opponent}{cell.mark}"
    # A minus marks the giver, who moves first unless the handicap is that very move.
    gives = cell.moves_first != (cell.odds.handicap == "sente")
    return f"{cell.opponent}{cell.mark}({'-' if gives else '+'}{_HANDICAPS[cell.odds.handicap]})"
