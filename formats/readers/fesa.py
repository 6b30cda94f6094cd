"""The Federation of European Shogi Associations' results table. It has no colours."""

import re

from formats.dates import Dates
from formats.readers import crosstable
from formats.readers.cells import clean_event_name, read_ids, read_person, read_rating
from formats.readers.crosstable import Cell, Entrant
from formats.records import DRAW, FIRST_WON, SECOND_WON, Hints, Record, collect_problems
from formats.tournaments import EntrantRecord, Findings, TournamentRecord
from ratings.engine.disciplines import Odds

_HEADER = re.compile(r"^[ \t]*Nr\.?[ \t]+Name\b.*\b(Nat|Grade|ELO)\b", re.M)
# The name ends at the nationality or, in a file sent in by an organizer, at a bracket.
_BRACKETED = r"\[(?! *\d+[+=-])[^\]]{0,90}\]"
_NAME = rf"{_BRACKETED}(?:\s*{_BRACKETED})?|\D{{1,90}}?"
_PLAYER = re.compile(rf"\s*(\d{{1,5}})\s+(?:N\s+(?=\[))?({_NAME})(?:\s+[A-Z]{{2,3}})?\s+([\d\[].*)")
_CELL = re.compile(r"(?<!\S)(\d{1,5})([+=-])(#?)(?:\(([+-])(\w+) ?\))?")
# FESA knows players by name. Rookery's own export adds their ids as comments.
_ID = re.compile(r"^; Id of (\d{1,5}): (\S+)", re.M)
_GRADE = re.compile(r"\d\d? ?(?:kyu|dan|pro)", re.I)
_RESULTS = {"+": FIRST_WON, "=": DRAW, "-": SECOND_WON}


def is_in_format(start: str) -> bool:
    return bool(_HEADER.search(start)) and bool(_CELL.search(start))


def count_games(text: str) -> int:
    # A game is in both players' rows.
    return crosstable.count_signed_cells(text) // 2


def read_games(text: str, hints: Hints) -> Findings:
    lines = text.split("\n")
    header = next(index for index, row in enumerate(lines) if _HEADER.match(row))
    title = " ".join(lines[:header])
    dated = re.search(r"\d{4}-\d\d-\d\d", title)
    event = clean_event_name(title[: dated.start() if dated else None].strip(" ,:[]"))
    starts = dated[0] if dated else ""
    records: list[Record] = []
    entrants, details = {}, []
    ids = dict(_ID.findall(text))
    has_starts = "MMS" in lines[header]
    for line, row in enumerate(lines[header + 1 :], header + 2):
        if found := _PLAYER.fullmatch(row.rstrip()):
            with collect_problems(records, line):
                cells = dict(
                    enumerate(_read_cell(*each) for each in _CELL.findall(found[3].replace("[", " ")))
                )
                entrants[int(found[1])] = Entrant(line, read_person(re.sub(r"[\[\]]", " ", found[2])), cells)
                details.append(
                    _read_entrant(entrants[int(found[1])].name, found[3], ids.get(found[1], ""), has_starts)
                )
    dates = Dates([starts], hints)
    records = records or crosstable.pair_up_games(
        entrants, lambda round_: crosstable.make_template(dates.read(starts), "shogi", event)
    )
    tournament = TournamentRecord(
        event=event,
        discipline="shogi",
        entrants=details,
        boards=list(crosstable.list_boards(entrants)),
        starts_on=crosstable.find_day(dates, starts),
        settings={"missed_round_points": 0, "rounds_down": False},
    )
    return crosstable.add_tournament(records, tournament)


def _read_entrant(name: str, text: str, id_: str, has_starts: bool) -> EntrantRecord:
    """Return what a row says around its cells: a grade and a rating before, and a McMahon start after."""
    text = re.sub(r"[\[\]]", " ", text)
    cells = list(_CELL.finditer(text))
    before, after = (text[: cells[0].start()], text[cells[-1].end() :]) if cells else (text, "")
    grade, start = _GRADE.search(before), re.match(r"\s*(\d\d?)\s", after)
    ratings = map(read_rating, _GRADE.sub("", before).split())
    return EntrantRecord(
        name=name,
        rating=next(filter(None, ratings), None),
        rank=grade[0] if grade else "",
        ids=read_ids(fesa=id_),
        start=(int(start[1]) if start else 0) if has_starts else None,
    )


def _read_cell(opponent: str, mark: str, forfeit: str, sign: str, handicap: str) -> Cell:
    if not int(opponent):
        return Cell(0, FIRST_WON if mark == "+" else None, unplayed=crosstable.SIGNED_BYES[mark])
    # A minus marks the giver, who moves first unless the handicap is that very move.
    is_sente = handicap.lower() == "s"
    moved_first = (sign == "-") != is_sente if handicap else None
    return Cell(
        int(opponent),
        None if forfeit else _RESULTS[mark],
        moved_first,
        Odds("sente" if is_sente else handicap),
        crosstable.SIGNED_FORFEITS[mark] if forfeit else None,
    )
