"""Rookery's own results and levels files. docs/commands.md describes the columns."""

import re
from datetime import date, datetime
from functools import partial

from games.files.records import GameRecord, LevelRecord, NotPlayed
from games.files.table import read_rows
from ratings.engine.disciplines import DESCRIPTIONS, Description, Odds

_RESULTS = {
    "1-0": "1-0",
    "0-1": "0-1",
    "1/2-1/2": "1/2-1/2",
    "½-½": "1/2-1/2",
    "0.5-0.5": "1/2-1/2",
    "jigo": "1/2-1/2",
}
_FORFEITS = {"+/-", "-/+", "-/-", "+-", "-+", "+:-", "-:+"}
_YES_OR_NO = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})(?:[T ]+(\d.*))?", re.IGNORECASE)
_LONGEST_EVENT = 200


def read_games(
    text: str, *, discipline: str = "chess", day: date | datetime | None = None
) -> list[GameRecord | NotPlayed]:
    """`discipline` and `day` fill in what the file lacks."""
    return read_rows(text, ["first", "second", "result"], partial(_game, discipline, day))


def read_levels(text: str, *, discipline: str | None = "chess") -> list[LevelRecord]:
    """With no `discipline`, each row has to name its game."""
    return read_rows(text, ["player", "level"], partial(_level, discipline))


def parse_time(text: str) -> date | datetime:
    """ISO 8601, and the year-first spellings that cannot be mistaken."""
    spelled = text
    if found := _YEAR_FIRST.fullmatch(text):
        year, month, day, clock = found.groups()
        spelled = f"{year}-{month:0>2}-{day:0>2}"
        if clock:
            spelled += "T" + re.sub(r"^(\d):", r"0\1:", clock.upper())
    try:
        return (date if len(spelled) <= len("2026-03-31") else datetime).fromisoformat(spelled)
    except ValueError:
        raise ValueError(f"{_quoted(text)} is not a date like 2026-03-31 or 2026-03-31T19:30") from None


def _game(
    discipline: str, day: date | datetime | None, line: int, row: dict[str, str]
) -> GameRecord | NotPlayed:
    if (
        "bye" in (row.get(column, "").casefold() for column in ("first", "second", "result"))
        or row.get("result") in _FORFEITS
    ):
        return NotPlayed(line)
    for column in "first", "second", "result":
        if not row.get(column):
            raise ValueError(f"{column} is empty")
    result = _RESULTS.get(re.sub(r"\s", "", row["result"].lower()).translate(str.maketrans("–—−,", "---.")))
    if result is None:
        raise ValueError(f"the result {_quoted(row['result'])} is not 1-0, 0-1 or 1/2-1/2")
    played_at = parse_time(row["played_at"]) if row.get("played_at") else day
    if played_at is None:
        raise ValueError("it has no played_at. Add one, or give --date")
    description = _description(row.get("game") or discipline)
    size = _number(row, "board_size")
    if size and size % 1:
        raise ValueError("the board_size is not a whole number")
    handicap = re.sub(r"^0[.,]0+$", "", row.get("handicap", ""))
    odds = description.checked(Odds(handicap, _number(row, "komi"), int(size) if size else None))
    event = " ".join(row.get("event", "").split())
    if len(event) > _LONGEST_EVENT:
        raise ValueError(f"the event's name is longer than {_LONGEST_EVENT} characters")
    friendly, colours_known = _yes_or_no(row, "friendly", False), _yes_or_no(row, "colours_known", True)
    return GameRecord(
        line,
        row["first"],
        row["second"],
        result,
        played_at,
        description.name,
        event,
        friendly,
        colours_known,
        odds,
    )


def _level(discipline: str | None, line: int, row: dict[str, str]) -> LevelRecord | None:
    if not (level := row.get("level")):
        return None
    if not (name := row.get("game") or discipline):
        raise ValueError("the results hold several games, so a level needs a game column, or --game")
    description = _description(name)
    return LevelRecord(line, row.get("player", ""), description.name, description.read_level(level))


def _description(name: str) -> Description:
    if name.casefold() not in DESCRIPTIONS:
        raise ValueError(f"the game {_quoted(name)} is none of {', '.join(DESCRIPTIONS)}")
    return DESCRIPTIONS[name.casefold()]


def _number(row: dict[str, str], column: str) -> float | None:
    """Also 6,5 and 6½, and 19x19 for a board."""
    if not (cell := row.get(column)):
        return None
    spelled = re.sub(r"^(\d+) ?[x×] ?\1$", r"\1", cell).replace(",", ".").replace("½", ".5").replace("−", "-")
    if not re.fullmatch(r"[-+]?([0-9]{1,6}(\.[0-9]*)?|\.[0-9]+)", spelled):
        raise ValueError(f"the {column} {_quoted(cell)} is not a number")
    return float(spelled)


def _yes_or_no(row: dict[str, str], column: str, otherwise: bool) -> bool:
    if not (cell := row.get(column)):
        return otherwise
    if cell.casefold() not in _YES_OR_NO:
        raise ValueError(f"{column} is {_quoted(cell)}, not yes or no")
    return _YES_OR_NO[cell.casefold()]


def _quoted(cell: str) -> str:
    return repr(cell if len(cell) <= 40 else f"{cell[:40]}…")
