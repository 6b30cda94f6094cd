"""The European Go Database's tournament table, often saved as .h9."""

import re
from itertools import takewhile
from math import ceil

from core.coded_errors import CodedError
from formats.dates import Dates
from formats.errors import FileCode, make_text
from formats.readers import crosstable
from formats.readers.cells import clean_event_name, read_ids, read_number, read_person
from formats.readers.crosstable import Cell, Entrant
from formats.records import DRAW, FIRST_WON, SECOND_WON, Hints, Problem, Record, collect_problems
from formats.tournaments import EntrantRecord, Findings, Mark, TournamentRecord
from ratings.engine.disciplines import Odds
from ratings.engine.ranks import read_rank

_HEADER = re.compile(r"^\s*;\s*([A-Z]{2})\[(.*?)\]", re.M)
_PLAYER = re.compile(r"[ \t]*(?:\(?(\d{1,5})[.)]?\s+)?(\S.{0,90}?)\s+(\d\d? ?[kdpKDP])\s+(.*)")
_CELL = re.compile(r"(\d{1,5})([+=-])(!?)(?:(?:/|(?<=!))([bwBW])?(\d)?)?(!?)")
_NO_GAME = re.compile(r"[?0]|-+|free", re.I)
_RESULTS = {"+": FIRST_WON, "=": DRAW, "-": SECOND_WON}
# HA[h9] means that games are even, whatever the gap in ranks.
_EVEN_WHATEVER_THE_GAP = 9
_SCORE = re.compile(r"\d{1,2}([.,]\d\d?|½)?")
# What a round adds to a McMahon score. Anything else is a draw or a missed round, and adds a half.
_MMS = {Mark.WIN: 1, Mark.FORFEIT_WIN: 1, Mark.PAIRING_BYE: 1, Mark.LOSS: 0, Mark.FORFEIT_LOSS: 0}


def is_in_format(start: str) -> bool:
    rows = filter(None, map(_PLAYER.fullmatch, start.splitlines()[:100]))
    return sum(any(map(_CELL.fullmatch, row[4].split())) for row in rows) > 1


def count_games(text: str) -> int:
    # A game is in both players' rows.
    return crosstable.count_signed_cells(text) // 2


def read_games(text: str, hints: Hints) -> Findings:
    header = dict(_HEADER.findall(text))
    records: list[Record] = []
    rows, pins = [], {}
    for line, whole in enumerate(text.splitlines(), 1):
        content = re.split(r"[;|]", whole)[0].rstrip()
        if found := _PLAYER.fullmatch(content):
            rows.append((line, found))
            pins[line] = whole.partition("|")[2].partition(";")[0]
        elif _CELL.search(content):
            records.append(Problem(line, make_text(FileCode.NO_NAME_OR_RANK)))
    # Scores come before the rounds and can look like them, but not in every row.
    rounds = min((len(list(takewhile(_is_cell, reversed(row[4].split())))) for _line, row in rows), default=0)
    # A last tie-break that is 0 for everybody looks like a round that nobody played.
    while rounds > 1 and all(row[4].split()[-rounds] == "0" for _line, row in rows):
        rounds -= 1
    if not rounds:
        return [Problem(1, make_text(FileCode.NO_ROUNDS))]
    written_numbers = [int(row[1] or 0) for _line, row in rows]
    numbers = (
        written_numbers
        if all(written_numbers) and len(set(written_numbers)) == len(written_numbers)
        else range(1, len(rows) + 1)
    )

    entrants = {}
    with collect_problems(records, 1):
        komi = read_number(header.get("KM", "").strip(), "komi")
        reduction = (
            int(found[0]) if (found := re.search(r"\d", header.get("HA", ""))) else _EVEN_WHATEVER_THE_GAP
        )
        grades = {number: _read_grade(row[3]) for number, (_line, row) in zip(numbers, rows, strict=True)}
        for number, (line, row) in zip(numbers, rows, strict=True):
            written = enumerate(map(_CELL.fullmatch, row[4].split()[-rounds:]))
            cells = {
                round_: _read_cell(each, grades, number, reduction, komi) for round_, each in written if each
            }
            entrants[number] = Entrant(line, read_person(row[2].replace("_", " ")), cells)
    starts, event = header.get("DT", "").split(",")[0].strip(), clean_event_name(header.get("EV", ""))
    dates = Dates([starts], hints)
    records = records or crosstable.pair_up_games(
        entrants, lambda round_: crosstable.make_template(dates.read(starts), "go", event)
    )
    if any(isinstance(each, Problem) for each in records):
        return records
    scores = [_read_score(row[4].split()[:-rounds]) for _line, row in rows]
    mcmahon_starts = _find_starts(list(entrants.values()), scores, rounds)
    has_handicaps = reduction != _EVEN_WHATEVER_THE_GAP
    tournament = TournamentRecord(
        event=event,
        discipline="go",
        entrants=[
            EntrantRecord(name=each.name, rank=row[3], start=start, ids=read_ids(egd=pins[line]))
            for each, (line, row), start in zip(entrants.values(), rows, mcmahon_starts, strict=True)
        ],
        boards=list(crosstable.list_boards(entrants)),
        rounds=rounds,
        starts_on=crosstable.find_day(dates, starts),
        settings={"handicap_ceiling": 9, "handicap_reduction": reduction} if has_handicaps else {},
    )
    return [*records, tournament]


def _read_score(words: list[str]) -> float | None:
    """Return the first number after the country and the club, which is the score that the table goes by."""
    return next((read_number(word, "score") for word in words[2:] if _SCORE.fullmatch(word)), None)


def _find_starts(entrants: list[Entrant], scores: list[float | None], rounds: int) -> list[int | None]:
    """Return each row's McMahon start, or None for each if the scores are missing or only count wins."""
    starts: list[int | None] = []
    is_mcmahon = False
    for entrant, score in zip(entrants, scores, strict=True):
        if score is None:
            return [None] * len(entrants)
        marks = [cell.mark for cell in entrant.cells.values()]
        earned = sum(_MMS.get(mark, 0.5) for mark in marks) + (rounds - len(marks)) / 2
        is_mcmahon |= score > earned
        # The score may have been rounded down.
        starts.append(ceil(score - earned))
    return starts if is_mcmahon else [None] * len(entrants)


def _is_cell(word: str) -> bool:
    return bool(_CELL.fullmatch(word) or _NO_GAME.fullmatch(word))


def _read_grade(typed: str) -> int:
    """Return a rank's grade. A professional or unreadable rank counts as grade 6."""
    rank = read_rank(typed)
    return 6 if rank is None or rank.is_professional else rank.grade


def _read_cell(
    written: re.Match[str], grades: dict[int, int], own: int, reduction: int, komi: float | None
) -> Cell:
    opponent, mark, forfeit, colour, stones, late_forfeit = written.groups()
    if not int(opponent):
        return Cell(0, FIRST_WON if mark == "+" else None, unplayed=crosstable.SIGNED_BYES[mark])
    gap = grades.get(int(opponent), 0) - grades[own]
    # Where a cell has no digit, HA[h2] means the gap in ranks less two.
    implied = 0 if reduction == _EVEN_WHATEVER_THE_GAP else min(max(abs(gap) - reduction, 0), 9)
    handicap = int(stones) if stones else implied
    is_black = None
    if colour:
        is_black = colour.lower() == "b"
    elif handicap and gap:
        is_black = gap > 0
    if handicap and is_black is None:
        raise CodedError(FileCode.HANDICAP_WITHOUT_COLOUR, written=written[0])
    odds = Odds(str(handicap)) if handicap else Odds(komi=komi if is_black is not None else None)
    if forfeit or late_forfeit:
        return Cell(int(opponent), None, is_black, odds, crosstable.SIGNED_FORFEITS[mark])
    return Cell(int(opponent), _RESULTS[mark], is_black, odds)
