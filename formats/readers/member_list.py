"""Reads a table of members with their starting levels."""

from core.coded_errors import CodedError
from formats.errors import FileCode, get_cause
from formats.limits import ROWS_ABOVE_A_HEADER
from formats.readers.cells import find_description, normalize_heading
from formats.records import BadRowsError, LevelRecord, Problem, Row

_COLUMNS = {
    "player": ["player", "name", "member", "playername", "fullname"],
    "level": ["level", "rating", "rank", "grade", "elo", "gor"],
    "game": ["game", "discipline"],
}


def read_levels(rows: list[Row], discipline: str | None) -> list[LevelRecord] | None:
    """Return the levels, or None if the rows are not such a table. Raise BadRowsError for bad rows."""
    for start, row in enumerate(rows[:ROWS_ABOVE_A_HEADER]):
        names = [normalize_heading(cell) for cell in row.cells]
        columns = {
            role: names.index(name)
            for role, known in _COLUMNS.items()
            for name in reversed(known)
            if name in names
        }
        if {"player", "level"} <= columns.keys():
            return _read_rows(rows[start + 1 :], columns, len(names), discipline)
    return None


def _read_rows(
    rows: list[Row], columns: dict[str, int], width: int, discipline: str | None
) -> list[LevelRecord]:
    levels, problems = [], []
    for line, cells in rows:
        row = {role: cells[index] for role, index in columns.items() if index < len(cells)}
        try:
            if any(cells[width:]):
                raise CodedError(FileCode.TOO_MANY_CELLS)
            if not row.get("level"):
                continue
            if not (name := row.get("game") or discipline):
                raise CodedError(FileCode.LEVEL_WITHOUT_DISCIPLINE)
            description = find_description(name)
            levels.append(
                LevelRecord(
                    line, row.get("player", ""), description.name, description.read_level(row["level"])
                )
            )
        except ValueError as error:
            problems.append(Problem(line, get_cause(error)))
    if problems:
        raise BadRowsError(problems)
    return levels
