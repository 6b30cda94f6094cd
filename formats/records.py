"""What every reader is given, what it yields, and how it fails."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import NamedTuple

from ratings.engine.disciplines import Odds
from ratings.engine.disciplines.base import Level

FIRST_WON, DRAW, SECOND_WON = "1-0", "1/2-1/2", "0-1"
REVERSED = {FIRST_WON: SECOND_WON, DRAW: DRAW, SECOND_WON: FIRST_WON}
_MOST_PROBLEMS_SHOWN = 20
_EVEN = Odds()


@dataclass(frozen=True)
class Hints:
    """What the user says, for a file that does not."""

    discipline: str | None = None
    day: date | datetime | None = None
    # "dmy" or "mdy".
    date_order: str | None = None
    # Where a table's columns are, by role, and what results that cannot be read stand for.
    columns: Mapping[str, int] = field(default_factory=dict)
    results: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class GameRecord:
    line: int
    first: str
    second: str
    result: str
    # A time without a zone is the Castle's.
    played_at: date | datetime
    discipline: str = "chess"
    event: str = ""
    friendly: bool = False
    colours_known: bool = True
    odds: Odds = _EVEN
    # The sheet, or the file in a zip.
    part: str = ""
    # The file gave no date, so `played_at` is the user's.
    is_undated: bool = False


@dataclass(frozen=True, slots=True)
class LevelRecord:
    line: int
    player: str
    discipline: str
    level: Level
    part: str = ""


@dataclass(frozen=True, slots=True)
class NotPlayed:
    """A bye, a forfeit, or a game with no result."""

    line: int
    part: str = ""


@dataclass(frozen=True, slots=True)
class Problem:
    line: int
    # It may end with the command's option in brackets, which a page leaves off.
    cause: str
    part: str = ""
    # As it was written, if the result is what could not be read.
    result: str = ""
    # If only the result is at fault: the game, with any result, so that it keeps its place among its like.
    stand_in: GameRecord | None = None

    def __str__(self) -> str:
        return f"{self.part}{', ' if self.part else ''}line {self.line}: {self.cause}"


Record = GameRecord | NotPlayed | Problem


class Row(NamedTuple):
    line: int
    cells: list[str]


class BadFileError(Exception):
    """The file as a whole cannot be read."""


class NoResultsError(BadFileError):
    pass


class BadRowsError(BadFileError):
    def __init__(self, problems: list[Problem]) -> None:
        self.problems = sorted(problems, key=lambda each: (each.part, each.line))

    def __str__(self) -> str:
        shown = [str(each) for each in self.problems[:_MOST_PROBLEMS_SHOWN]]
        if more := len(self.problems) - len(shown):
            shown.append(f"and {more} more")
        return "\n".join(shown)


@contextmanager
def collect_problems(records: list[Record], line: int) -> Iterator[None]:
    """A reader refuses one game by raising ValueError, and goes on to the next."""
    try:
        yield
    except ValueError as error:
        records.append(Problem(line, str(error)))


def quote_cell(cell: str) -> str:
    return repr(cell if len(cell) <= 40 else f"{cell[:40]}…")
