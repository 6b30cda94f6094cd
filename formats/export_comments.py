"""Comments at the end of an exported file that hold what its format cannot, so that it imports as it was.

Each is a line of JSON after the word "Rookery". They refer to rows by number, so a checksum ties them to the
rest of the file, and they are ignored once that has been changed.
"""

import json
import re
import zlib
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any, TypeVar

from formats.readers.cells import clean_event_name
from formats.records import GameRecord, Record
from formats.tournaments import (
    KEIZER,
    MCMAHON,
    ROUND_ROBIN,
    SWISS,
    BoardRecord,
    EntrantRecord,
    Findings,
    Mark,
    TournamentRecord,
)

T = TypeVar("T")

_NOTE = re.compile(r"^(?:;|###) Rookery (\{.*)", re.M)
# The numbers of an entrant, and the range of each.
ENTRANT_NUMBERS = {
    "starting_number": range(1, 10_000),
    "rating": range(-999, 10_000),
    "correction": range(-99, 100),
    "first_round": range(1, 1000),
    "last_round": range(1000),
    "previous_place": range(1, 10_000),
}


def add_notes(text: str, tournament: TournamentRecord, comment: str, line_end: str = "\n") -> str:
    """Return a file with its notes. The entrants are in the order of its rows.

    `tournament.boards` are only those that the format cannot hold in full.
    """
    rows = {entrant.name: row for row, entrant in enumerate(tournament.entrants, 1)}
    rules = {
        "checksum": _make_checksum(text),
        **{name: getattr(tournament, name) for name in ("event", "system", "rounds", "board_size")},
        **{name: getattr(tournament, name) for name in ("tiebreaks", "settings", "scoring")},
        "top_seed_moves_first": tournament.top_seed_moves_first,
        "days": {number: day.isoformat() for number, day in tournament.days.items()},
    }
    entrants = [
        {"row": row, "name": each.name, "rank": each.rank, **_list_numbers(each)}
        for row, each in enumerate(tournament.entrants, 1)
    ]
    boards = [
        {
            "round": each.round,
            "rows": [*map(rows.get, each.names)],
            "marks": each.marks,
            "handicap": each.handicap,
        }
        for each in tournament.boards
    ]
    notes = [rules, *entrants, *boards]
    return text + "".join(f"{comment} Rookery {json.dumps(note)}{line_end}" for note in notes)


def apply_notes(text: str, findings: Findings) -> Findings:
    """Return what a reader found in a file, completed by its notes. Damaged notes change nothing."""
    notes = _NOTE.findall(text) if findings and isinstance(findings[-1], TournamentRecord) else []
    if not notes:
        return findings
    try:
        rules, *others = (_check(json.loads(note), dict) for note in notes)
        if rules["checksum"] == _make_checksum(_NOTE.sub("", text)):
            return _complete(findings, rules, others)
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    return findings


def _list_numbers(entrant: EntrantRecord) -> dict[str, int]:
    """Return the entrant's numbers, without those that are the default."""
    blank = EntrantRecord(name="")
    return {
        name: getattr(entrant, name)
        for name in ENTRANT_NUMBERS
        if getattr(entrant, name) != getattr(blank, name)
    }


def _make_checksum(text: str) -> int:
    """Return a checksum that survives a change of encoding, spacing or line endings."""
    return zlib.crc32(re.sub(r"[^!-~]", "", text).encode())


def _complete(findings: Findings, rules: Mapping[str, Any], notes: Sequence[Mapping[str, Any]]) -> Findings:
    [read] = (each for each in findings if isinstance(each, TournamentRecord))
    of_rows = [note for note in notes if "row" in note]
    entrants = [_complete_entrant(*each) for each in zip(read.entrants, of_rows, strict=True)]
    names = {old.name: new.name for old, new in zip(read.entrants, entrants, strict=True)}
    if len(set(names.values())) < len(entrants):
        raise ValueError(names)
    rows = {row: entrant.name for row, entrant in enumerate(entrants, 1)}
    pairs = [
        replace(each, names=tuple(names[name] for name in each.names)) for each in read.boards if each.is_pair
    ]
    noted = [_read_board(note, rows) for note in notes if "round" in note]
    tournament = replace(
        read,
        event=clean_event_name(_check(rules["event"], str)),
        system=_check(rules["system"], str, (SWISS, ROUND_ROBIN, KEIZER, MCMAHON)),
        rounds=_check(rules["rounds"], int, range(1, 1000)),
        board_size=None if rules["board_size"] is None else _check(rules["board_size"], int, (9, 13, 19)),
        tiebreaks=[_check(code, str) for code in rules["tiebreaks"]],
        settings=_check(rules["settings"], dict),
        scoring=_check(rules["scoring"], dict),
        top_seed_moves_first=_check(rules["top_seed_moves_first"], bool),
        days={int(number): date.fromisoformat(day) for number, day in _check(rules["days"], dict).items()},
        entrants=entrants,
        boards=list(_merge_boards(pairs, noted)),
    )
    records = [each for each in findings if not isinstance(each, TournamentRecord)]
    return [*(_complete_game(each, names, tournament) for each in records), tournament]


def _complete_entrant(entrant: EntrantRecord, note: Mapping[str, Any]) -> EntrantRecord:
    numbers: dict[str, Any] = {
        name: _check(note[name], int, allowed) for name, allowed in ENTRANT_NUMBERS.items() if name in note
    }
    name, rank = _check(note["name"], str), _check(note["rank"], str)
    return EntrantRecord(name=name, rank=rank, ids=entrant.ids, **numbers)


def _read_board(note: Mapping[str, Any], rows: Mapping[int, str]) -> BoardRecord:
    names, marks = tuple(rows[row] for row in note["rows"]), tuple(map(Mark, note["marks"]))
    if not 1 <= len(set(names)) == len(names) == len(marks) <= 2:
        raise ValueError(names, marks)
    handicap = _check(note["handicap"], int, range(-99, 100))
    return BoardRecord(_check(note["round"], int, range(1, 1000)), names, marks, handicap=handicap)


def _merge_boards(pairs: Sequence[BoardRecord], noted: Iterable[BoardRecord]) -> Iterator[BoardRecord]:
    """Yield the file's pairs with their noted handicaps, then the noted boards of those who are left."""
    seats = {(board.round, name) for board in pairs for name in board.names}
    by_names = {(board.round, frozenset(board.names)): board for board in noted}
    for pair in pairs:
        note = by_names.get((pair.round, frozenset(pair.names)))
        yield replace(pair, handicap=note.handicap) if note and note.names == pair.names else pair
    for board in by_names.values():
        own = {(board.round, name) for name in board.names}
        if seats.isdisjoint(own):
            seats |= own
            yield board


def _complete_game(record: Record, names: Mapping[str, str], tournament: TournamentRecord) -> Record:
    if not isinstance(record, GameRecord):
        return record
    return replace(
        record,
        first=names[record.first],
        second=names[record.second],
        event=tournament.event,
        played_at=tournament.days.get(record.round or 0, record.played_at),
        odds=record.odds._replace(board_size=tournament.board_size),
    )


def _check(value: object, kind: type[T], allowed: Container[object] | None = None) -> T:
    """Return the value, or raise ValueError if it is of another type or is not allowed."""
    if type(value) is not kind or (allowed is not None and value not in allowed):
        raise ValueError(value)
    return value
