"""A crosstable in cells, with a column for each round: SwissPerfect's 4:W, or Swiss-Manager's 4w1."""

import re

from core.coded_errors import CodedError
from formats.dates import Dates
from formats.errors import FileCode
from formats.limits import ROWS_ABOVE_A_HEADER
from formats.readers import crosstable
from formats.readers.cells import (
    clean_event_name,
    find_description,
    normalize_heading,
    read_ids,
    read_person,
    read_rating,
)
from formats.readers.crosstable import Cell, Entrant
from formats.records import DRAW, FIRST_WON, SECOND_WON, Hints, Record, Row, collect_problems, quote_cell
from formats.tournaments import EntrantRecord, Findings, Mark, TournamentRecord

_ROUND = re.compile(r"(r|rd|round)?\d\d?(rd)?")
_CELL = re.compile(r"(\d{0,5})(?::|([wb]))([WDL10½=+-]?)")
_NO_GAME = re.compile(r"|[-.]+[01½]?|0|bye", re.I)
_RESULTS = {"W": FIRST_WON, "1": FIRST_WON, "D": DRAW, "½": DRAW, "=": DRAW, "L": SECOND_WON, "0": SECOND_WON}
_FORFEITS = {"+": Mark.FORFEIT_WIN, "-": Mark.FORFEIT_LOSS}
_BYES = {
    **dict.fromkeys(["W", "1", "+", "bye"], Mark.PAIRING_BYE),
    **dict.fromkeys("D½=", Mark.REQUESTED_BYE),
}
_HEADINGS = {
    "rating": ("rtg", "rating", "elo", "rtgi", "rtgn", "loc"),
    "rank": ("grade", "level"),
    "fide": ("fideid", "fideno", "intlid"),
    "national": ("locid", "natid", "id"),
}


def is_in_format(rows: list[Row]) -> bool:
    return _find_header(rows) is not None


def read_games(rows: list[Row], hints: Hints) -> Findings:
    start = _find_header(rows) or 0
    header = [normalize_heading(cell) for cell in rows[start].cells]
    name = header.index("name")
    rounds = [index for index, each in enumerate(header) if _ROUND.fullmatch(each)]
    discipline = find_description(hints.discipline or "chess")
    records: list[Record] = []
    entrants, details = {}, []
    for line, cells in rows[start + 1 :]:
        if re.fullmatch(r"[0-9]{1,5}\.?", cells[0]) and len(cells) > name:
            with collect_problems(records, line):
                light_first = discipline.shades[0] == "light"
                played = {
                    n: _read_cell(cells[column], light_first)
                    for n, column in enumerate(rounds)
                    if column < len(cells) and cells[column]
                }
                entrants[int(cells[0].rstrip("."))] = Entrant(line, read_person(cells[name]), played)
                details.append(
                    _read_entrant(dict(zip(header, cells, strict=False)), read_person(cells[name]))
                )
    dates = Dates([], hints)
    records = records or crosstable.pair_up_games(
        entrants, lambda round_: crosstable.make_template(dates.read(""), discipline.name, "")
    )
    tournament = TournamentRecord(
        title=clean_event_name(next((cell for row in rows[:start] for cell in row.cells if cell), "")),
        discipline=discipline.name,
        entrants=details,
        boards=list(crosstable.list_boards(entrants)),
        rounds=len(rounds),
        starts_on=crosstable.find_day(dates, ""),
    )
    return crosstable.add_tournament(records, tournament)


def _read_entrant(cells: dict[str, str], name: str) -> EntrantRecord:
    found = {
        role: next((cells[each] for each in headings if cells.get(each)), "")
        for role, headings in _HEADINGS.items()
    }
    ids = read_ids(fide=found["fide"], national=found["national"])
    return EntrantRecord(name=name, rating=read_rating(found["rating"]), rank=found["rank"], ids=ids)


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
            return Cell(0, None, unplayed=_BYES.get(text.lstrip("-.").lower()))
        raise CodedError(FileCode.BAD_SWISS_CELL, cell=quote_cell(text))
    opponent, colour, mark = found.groups()
    if not int(opponent or 0):
        return Cell(
            0, FIRST_WON if _RESULTS.get(mark) in (FIRST_WON, DRAW) else None, unplayed=_BYES.get(mark)
        )
    moved_first = (colour == "w") == white_moves_first if colour else None
    return Cell(int(opponent), _RESULTS.get(mark), moved_first, unplayed=_FORFEITS.get(mark))
