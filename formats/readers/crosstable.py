"""Makes one record of each game in a tournament table, which gives it once in each player's row."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date

from core.coded_errors import CodedError
from formats.dates import Dates
from formats.errors import FileCode, make_text
from formats.records import REVERSED, GameRecord, NotPlayed, Problem, Record, collect_problems
from formats.tournaments import MARKS_OF_RESULT, BoardRecord, Findings, Mark, TournamentRecord, to_day
from ratings.engine.disciplines import DESCRIPTIONS, Odds

# By the sign that go and shogi tables write after the opponent's number.
SIGNED_BYES = {"+": Mark.PAIRING_BYE, "=": Mark.REQUESTED_BYE, "-": Mark.ABSENCE}
SIGNED_FORFEITS = {"+": Mark.FORFEIT_WIN, "=": Mark.UNPLAYED_DRAW, "-": Mark.FORFEIT_LOSS}


@dataclass(frozen=True)
class Cell:
    """One round in an entrant's row, from that entrant's side.

    An `opponent` of 0 means that there was none. No `result` means that the game was not played.
    """

    opponent: int
    result: str | None
    moved_first: bool | None = None
    odds: Odds = field(default_factory=Odds)
    # What the round counts as in the tournament, if that is not the result of a game.
    unplayed: Mark | None = None

    @property
    def mark(self) -> Mark:
        if self.unplayed:
            return self.unplayed
        if not self.opponent:
            return Mark.ABSENCE
        return MARKS_OF_RESULT[self.result][0] if self.result else Mark.OPEN


@dataclass(frozen=True)
class Entrant:
    """One player's row in the table."""

    line: int
    name: str
    # By round.
    cells: dict[int, Cell]


def pair_up_games(entrants: dict[int, Entrant], template: Callable[[int], GameRecord]) -> list[Record]:
    """Return the games round by round. `template` gives the date, discipline and event of a round."""
    records: list[Record] = []
    names = [each.name.casefold() for each in entrants.values()]
    if len(set(names)) < len(names):
        namesake = next(each for each in entrants.values() if names.count(each.name.casefold()) > 1)
        return [Problem(namesake.line, make_text(FileCode.NAMESAKES, name=namesake.name))]
    for round_, number in sorted(
        (round_, number) for number, each in entrants.items() for round_ in each.cells
    ):
        own, cell = entrants[number], entrants[number].cells[round_]
        with collect_problems(records, own.line):
            if not cell.opponent:
                if cell.result:
                    records.append(NotPlayed(own.line))
                continue
            other = entrants.get(cell.opponent)
            mirror = other.cells.get(round_) if other else None
            if other is None or mirror is None or mirror.opponent != number or other is own:
                raise CodedError(FileCode.OPPONENTS_DIFFER, round=round_ + 1, opponent=cell.opponent)
            if number < cell.opponent:
                records.append(_make_record(own, cell, other, mirror, round_, template))
    return records


def _make_record(
    own: Entrant, cell: Cell, other: Entrant, mirror: Cell, round_: int, template: Callable[[int], GameRecord]
) -> Record:
    # Arbiters can give both players a loss, which is no result to rate.
    if cell.result is None or mirror.result is None or cell.result == mirror.result == "0-1":
        return NotPlayed(own.line)
    if mirror.result != REVERSED[cell.result]:
        raise CodedError(FileCode.RESULTS_DIFFER, round=round_ + 1, line=other.line)
    game = template(round_)
    first, second, result = (
        (other, own, mirror.result) if cell.moved_first is False else (own, other, cell.result)
    )
    odds = DESCRIPTIONS[game.discipline].checked(cell.odds)
    known = cell.moved_first is not None
    return replace(
        game,
        line=own.line,
        first=first.name,
        second=second.name,
        result=result,
        colours_known=known,
        odds=odds,
        round=round_ + 1,
    )


def list_boards(entrants: dict[int, Entrant]) -> Iterator[BoardRecord]:
    """Yield the boards, byes and absences of a table. A board that only one of its rows has is left out."""
    for number, own in entrants.items():
        for round_, cell in own.cells.items():
            other = entrants.get(cell.opponent)
            mirror = other.cells.get(round_) if other else None
            if not cell.opponent:
                yield BoardRecord(round_ + 1, (own.name,), (cell.mark,))
            elif other and mirror and mirror.opponent == number and number < cell.opponent:
                step = -1 if cell.moved_first is False else 1
                names, marks = (own.name, other.name)[::step], (cell.mark, mirror.mark)[::step]
                yield BoardRecord(round_ + 1, names, marks, cell.odds, cell.moved_first is not None)


def add_tournament(records: list[Record], tournament: TournamentRecord) -> Findings:
    """Return the records and their tournament, or the records alone if one of them could not be read."""
    return records if any(isinstance(each, Problem) for each in records) else [*records, tournament]


def find_day(dates: Dates, cell: str) -> date | None:
    """Return a cell's day, or None. A bad or missing date is reported with the games."""
    try:
        return to_day(dates.read(cell))
    except CodedError:
        return None


def count_signed_cells(text: str) -> int:
    """Return how many cells have an opponent's number and a sign, such as 12+."""
    return len(re.findall(r"[ \t\[][1-9]\d{0,4}[+=-]", text))


def make_template(played_at: date, discipline: str, event: str) -> GameRecord:
    """Return a record without players or result, for `pair_up_games` to fill in."""
    return GameRecord(0, "", "", "", played_at, discipline, event)
