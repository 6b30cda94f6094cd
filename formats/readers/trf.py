"""FIDE's Tournament Report File, from the Krause format to TRF26. Its columns are fixed."""

import re
from contextlib import suppress
from datetime import date
from itertools import permutations

from formats.dates import Dates, expand_year
from formats.readers import crosstable
from formats.readers.cells import clean_event_name, read_person
from formats.readers.crosstable import Cell, Entrant
from formats.records import DRAW, FIRST_WON, SECOND_WON, Hints, Record, collect_problems

_PLAYER = re.compile(r"^001 [ \d]{3}\d ", re.M)
_ROUND = re.compile(r"(\d{1,4}) ([wb-]) (\S)", re.I)
_ROUNDS_FROM, _ROUND_WIDTH = 89, 10
# The other marks are forfeits, byes, and games that ended before a move was made.
_RESULTS = {"1": FIRST_WON, "=": DRAW, "0": SECOND_WON}
_BYES_WITH_POINTS = "+HFUhfu1="


def is_in_format(start: str) -> bool:
    return bool(_PLAYER.search(start))


def count_games(text: str) -> int:
    # A game is in both players' rows.
    return len(re.findall(r" [wb] [10=]", text)) // 2


def read_games(text: str, hints: Hints) -> list[Record]:
    records: list[Record] = []
    entrants: dict[int, Entrant] = {}
    header: dict[str, str] = {}
    for line, row in enumerate(text.splitlines(), 1):
        if not _PLAYER.match(row):
            header.setdefault(row[:3], row)
            continue
        with collect_problems(records, line):
            cells = {
                _find_round(each.end()): _read_cell(*each.groups())
                for each in _ROUND.finditer(row, _ROUNDS_FROM - 4)
            }
            entrants[int(row[4:8])] = Entrant(line, read_person(row[14:47]), cells)
    event, starts, ends = (header.get(code, "")[4:].strip() for code in ("012", "042", "052"))
    dates = Dates([starts, ends], hints)
    by_round = _read_round_dates(header.get("132", ""), dates, starts, ends)
    return records or crosstable.pair_up_games(
        entrants,
        lambda round_: crosstable.make_template(
            by_round.get(round_) or dates.read(starts), "chess", clean_event_name(event)
        ),
    )


def _find_round(end: int) -> int:
    """Return the round nearest to a column, since some programs pad names by bytes and not by letters."""
    return round((end - _ROUNDS_FROM) / _ROUND_WIDTH) - 1


def _read_cell(opponent: str, colour: str, mark: str) -> Cell:
    if not int(opponent):
        return Cell(0, FIRST_WON if mark in _BYES_WITH_POINTS else None)
    return Cell(int(opponent), _RESULTS.get(mark), {"w": True, "b": False}.get(colour.lower()))


def _read_round_dates(row: str, dates: Dates, starts: str, ends: str) -> dict[int, date]:
    """Return each round's date. Not all files keep to YY/MM/DD, so any order that fits the event is taken."""
    written = {_find_round(each.end()): each.groups() for each in re.finditer(r"(\d\d)\W(\d\d)\W(\d\d)", row)}
    for year, month, day in permutations(range(3)):
        with suppress(ValueError):
            found = {
                round_: date(expand_year(p[year]), int(p[month]), int(p[day]))
                for round_, p in written.items()
            }
            first = dates.read(starts).toordinal() if starts else 0
            last = dates.read(ends).toordinal() if ends else date.max.toordinal()
            if all(first <= each.toordinal() <= last for each in found.values()):
                return found
    return {}
