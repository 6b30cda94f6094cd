"""FIDE's Tournament Report File, from the Krause format to TRF26. Its columns are fixed."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import date
from decimal import Decimal
from itertools import permutations

from formats.dates import Dates, expand_year
from formats.readers import crosstable, trf_records
from formats.readers.cells import clean_event_name, read_ids, read_person, read_rating
from formats.readers.crosstable import Cell, Entrant
from formats.records import DRAW, FIRST_WON, SECOND_WON, Hints, Record, collect_problems
from formats.tournaments import EntrantRecord, Findings, Mark, TournamentRecord

# TRF16 ends its lines in CR alone.
_PLAYER = re.compile(r"^001 [ \d]{3}\d ", re.M)
_ROUND = re.compile(r"(\d{1,4}) ([wb-]) (\S)", re.I)
# A field too large for one winner plays at least this many rounds.
_FEWEST_ROUNDS = 3
_ROUNDS_FROM, _ROUND_WIDTH = 89, 10
# The other marks are forfeits, byes, and games that ended before a move was made.
_RESULTS = {"1": FIRST_WON, "=": DRAW, "0": SECOND_WON}
_BYES_WITH_POINTS = "+HFUhfu1="
# What `_ROUND` leaves: a board with no result, and a bye whose opponent or colour is blank.
_OPEN_BOARD = re.compile(r"(?<!\S)(0*[1-9]\d{0,3}) ([wb])(?!\S)", re.I)
_LONE_BYE = re.compile(r"(?<!\S)[UFHZ+=-](?!\S)", re.I)
_BYES = {
    **dict.fromkeys("U1W", Mark.PAIRING_BYE),
    **dict.fromkeys("F+", Mark.FULL_POINT_BYE),
    **dict.fromkeys("H=D", Mark.REQUESTED_BYE),
}
# Forfeits, and games that count but are not rated.
_UNRATED = {"+": Mark.FORFEIT_WIN, "-": Mark.FORFEIT_LOSS, "W": Mark.WIN, "D": Mark.DRAW, "L": Mark.LOSS}
_POINTS = {
    **dict.fromkeys([Mark.WIN, Mark.FORFEIT_WIN, Mark.PAIRING_BYE, Mark.FULL_POINT_BYE], Decimal(1)),
    **dict.fromkeys([Mark.DRAW, Mark.REQUESTED_BYE], Decimal("0.5")),
}


def is_in_format(start: str) -> bool:
    return bool(_PLAYER.search(start))


def count_games(text: str) -> int:
    # A game is in both players' rows.
    return len(re.findall(r" [wb] [10=]", text)) // 2


def read_games(text: str, hints: Hints) -> Findings:
    records: list[Record] = []
    entrants: dict[int, Entrant] = {}
    rows: dict[int, str] = {}
    header: defaultdict[str, list[str]] = defaultdict(list)
    for line, row in enumerate(text.splitlines(), 1):
        if not _PLAYER.match(row):
            header[row[:3]].append(row[4:])
            continue
        with collect_problems(records, line):
            cells = {
                _find_round(each.end()): _read_cell(*each.groups())
                for each in _ROUND.finditer(row, _ROUNDS_FROM - 4)
            }
            entrants[int(row[4:8])] = Entrant(line, read_person(row[14:47]), cells)
            rows[int(row[4:8])] = row
    event, starts, ends = (trf_records.get_text(header, code) for code in ("012", "042", "052"))
    dates = Dates([starts, ends], hints)
    by_round = _read_round_dates("132 " + header.get("132", [""])[0], dates, starts, ends)
    records = records or crosstable.pair_up_games(
        entrants,
        lambda round_: crosstable.make_template(
            by_round.get(round_) or dates.read(starts), "chess", clean_event_name(event)
        ),
    )
    _add_unplayed_rounds(entrants, rows, header)
    national_ids = trf_records.read_national_ids(header)
    tournament = TournamentRecord(
        event=clean_event_name(event),
        discipline="chess",
        entrants=[
            _read_entrant(number, each.name, rows[number], national_ids.get(number, ""))
            for number, each in entrants.items()
        ],
        boards=list(crosstable.list_boards(entrants)),
        system=trf_records.read_system(header),
        rounds=trf_records.read_round_count(header),
        goes_on=_is_cut_short(entrants, rows, header),
        starts_on=crosstable.find_day(dates, starts),
        days={round_ + 1: day for round_, day in by_round.items()},
        top_seed_moves_first=trf_records.read_first_colour(header),
        tiebreaks=trf_records.read_tiebreaks(header),
        scoring=trf_records.read_scoring(header),
        settings=trf_records.read_settings(header),
    )
    return crosstable.add_tournament(records, tournament)


def _read_entrant(number: int, name: str, row: str, national_id: str) -> EntrantRecord:
    row = _align_columns(row)
    ids = read_ids(fide=row[57:68], national=national_id)
    return EntrantRecord(name=name, starting_number=number, rating=read_rating(row[48:52]), ids=ids)


def _align_columns(row: str) -> str:
    """Return the row with its points in their own columns, even if its name was padded by bytes."""
    shortfall = len(row[14:47].encode()) - len(row[14:47])
    is_short = shortfall and row[82:83] != "." and row[82 - shortfall : 83 - shortfall] == "."
    return row[:14] + " " * shortfall + row[14:] if is_short else row


def _add_unplayed_rounds(
    entrants: dict[int, Entrant], rows: dict[int, str], header: trf_records.Header
) -> None:
    """Add the cells that matter to the tournament, but hold no game and are not counted as skipped."""
    for number, entrant in entrants.items():
        row = _align_columns(rows[number])
        for found in _OPEN_BOARD.finditer(row, _ROUNDS_FROM):
            cell = Cell(int(found[1]), None, found[2].lower() == "w")
            entrant.cells.setdefault(_find_round(found.end() + 2), cell)
        # From the right, so that a bye's letter comes before the dash in its colour's column.
        for found in reversed(list(_LONE_BYE.finditer(row, _ROUNDS_FROM + _ROUND_WIDTH // 2))):
            entrant.cells.setdefault(_find_round(found.end()), _read_cell("0", "-", found[0]))
    paired = [round_ for each in entrants.values() for round_, cell in each.cells.items() if cell.opponent]
    rounds_paired = max(paired, default=-1) + 1
    for number, round_, mark in trf_records.list_byes(header, rounds_paired + 1):
        if number in entrants and round_ > 0:
            entrants[number].cells.setdefault(round_ - 1, Cell(0, None, unplayed=mark))
    for number, entrant in entrants.items():
        _credit_unmarked_byes(entrant, _align_columns(rows[number]), rounds_paired)


def _is_cut_short(entrants: dict[int, Entrant], rows: dict[int, str], header: trf_records.Header) -> bool:
    """Return whether later rounds seem cut off: too few are left, or most rows state more points."""
    last_round = max((round_ + 1 for each in entrants.values() for round_ in each.cells), default=0)
    if last_round < _FEWEST_ROUNDS and len(entrants) > 2**last_round:
        return True
    ahead = sum(
        _count_spare_points(each, _align_columns(rows[number])) > 0 for number, each in entrants.items()
    )
    return 2 * ahead > len(entrants) and not trf_records.read_scoring(header)


def _count_spare_points(entrant: Entrant, row: str) -> Decimal:
    """Return the points that a row states beyond those of its cells, or 0 if it states none."""
    if not re.fullmatch(r" ?\d{1,2}\.\d", row[80:84]):
        return Decimal(0)
    return Decimal(row[80:84]) - sum(_POINTS.get(cell.mark, 0) for cell in entrant.cells.values())


def _credit_unmarked_byes(entrant: Entrant, row: str, rounds_paired: int) -> None:
    """Give out the points that a row has beyond its cells. Swiss Perfect writes a bye as a dash alone."""
    spare = _count_spare_points(entrant, row)
    starts = {round_: _ROUNDS_FROM + _ROUND_WIDTH * round_ for round_ in range(rounds_paired)}
    unmarked = [
        round_ for round_, at in starts.items() if row[at : at + _ROUND_WIDTH].rstrip() == " " * 7 + "-"
    ]
    for index, round_ in enumerate(unmarked):
        if spare > 0:
            mark = Mark.PAIRING_BYE if 2 * spare > len(unmarked) - index else Mark.REQUESTED_BYE
            entrant.cells[round_] = Cell(0, None, unplayed=mark)
            spare -= _POINTS[mark]


def _find_round(end: int) -> int:
    """Return the round nearest to a column, since some programs pad names by bytes and not by letters."""
    return round((end - _ROUNDS_FROM) / _ROUND_WIDTH) - 1


def _read_cell(opponent: str, colour: str, mark: str) -> Cell:
    if not int(opponent):
        return Cell(0, FIRST_WON if mark in _BYES_WITH_POINTS else None, unplayed=_BYES.get(mark.upper()))
    is_white = {"w": True, "b": False}.get(colour.lower())
    return Cell(int(opponent), _RESULTS.get(mark), is_white, unplayed=_UNRATED.get(mark.upper()))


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
