"""A crosstable in cells, with a column for each round: SwissPerfect's 4:W, or Swiss-Manager's 4w1."""

import re

from core.coded_errors import CodedError
from formats.dates import Dates
from formats.errors import FileCode
from formats.limits import ROWS_ABOVE_A_HEADER
from formats.readers import crosstable
from formats.readers.cells import find_description, normalize_heading, read_person
from formats.readers.crosstable import Cell, Entrant
from formats.records import DRAW, FIRST_WON, SECOND_WON, Hints, Record, Row, collect_problems, quote_cell

_ROUND = re.compile(r"(r|rd|round)?\d\d?(rd)?")
_CELL = re.compile(r"(\d{0,5})(?::|([wb]))([WDL10½=+-]?)")
_NO_GAME = re.compile(r"|[-.]+[01½]?|0|bye", re.I)
_RESULTS = {"W": FIRST_WON, "1": FIRST_WON, "D": DRAW, "½": DRAW, "=": DRAW, "L": SECOND_WON, "0": SECOND_WON}


def is_in_format(rows: list[Row]) -> bool:
    return _find_header(rows) is not None


def read_games(rows: list[Row], hints: Hints) -> list[Record]:
    start = _find_header(rows) or 0
    header = [normalize_heading(cell) for cell in rows[start].cells]
    name = header.index("name")
    rounds = [index for index, each in enumerate(header) if _ROUND.fullmatch(each)]
    discipline = find_description(hints.discipline or "chess")
    records: list[Record] = []
    entrants = {}
    for line, cells in rows[start + 1 :]:
        if re.fullmatch(r"[0-9]{1,5}\.?", cells[0]) and len(cells) > name:
            with collect_problems(records, line):
                light_first = discipline.shades[0] == "light"
                played = {
                    n: _read_cell(cells[column], light_first)
                    for n, column in enumerate(rounds)
                    if column < len(cells)
                }
                entrants[int(cells[0].rstrip("."))] = Entrant(line, read_person(cells[name]), played)
    dates = Dates([], hints)
    return records or crosstable.pair_up_games(
        entrants, lambda round_: crosstable.make_template(dates.read(""), discipline.name, "")
    )


def _find_header(rows: list[Row]) -> int | None:
    for index, row in enumerate(rows[:ROWS_ABOVE_A_HEADER]):
        names = [normalize_heading(cell) for cell in row.cells]
        if "name" in names and any(map(_ROUND.fullmatch, names)):
            return index
    return None


def _read_cell(text: str, white_moves_first: bool) -> Cell:
    found = _CELL.fullmatch(text.replace(" ", ""))
    if found is None:
        if _NO_GAME.fullmatch(text):
            return Cell(0, None)
        raise CodedError(FileCode.BAD_SWISS_CELL, cell=quote_cell(text))
    opponent, colour, mark = found.groups()
    if not int(opponent or 0):
        return Cell(0, FIRST_WON if _RESULTS.get(mark) in (FIRST_WON, DRAW) else None)
    return Cell(int(opponent), _RESULTS.get(mark), (colour == "w") == white_moves_first if colour else None)
