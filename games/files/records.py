"""What every reader yields, and how it fails."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from ratings.engine.disciplines import Odds
from ratings.engine.disciplines.base import Level

_MOST_PROBLEMS_SHOWN = 20
_EVEN = Odds()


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


@dataclass(frozen=True, slots=True)
class LevelRecord:
    line: int
    player: str
    discipline: str
    level: Level


class NotPlayed(NamedTuple):
    """A bye or a forfeit."""

    line: int


class Problem(NamedTuple):
    line: int
    cause: str


class BadFileError(Exception):
    """The file as a whole cannot be read."""


class BadRowsError(BadFileError):
    def __init__(self, problems: list[Problem]) -> None:
        self.problems = sorted(problems)

    def __str__(self) -> str:
        shown = [f"line {line}: {cause}" for line, cause in self.problems[:_MOST_PROBLEMS_SHOWN]]
        if more := len(self.problems) - len(shown):
            shown.append(f"and {more} more")
        return "\n".join(shown)
