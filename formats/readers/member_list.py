"""A list of members with their levels."""

from formats.readers.cells import find_description, normalize_heading
from formats.readers.results_table import ROWS_ABOVE_A_HEADER
from formats.records import BadRowsError, LevelRecord, Problem, Row

_COLUMNS = {
    "player": ["player", "name", "member", "playername", "fullname"],
    "level": ["level", "rating", "rank", "grade", "elo", "gor"],
    "game": ["game", "discipline"],
}


def read(rows: list[Row], discipline: str | None) -> list[LevelRecord] | None:
    """None if the rows are no such list."""
    for start, row in enumerate(rows[:ROWS_ABOVE_A_HEADER]):
        names = [normalize_heading(cell) for cell in row.cells]
        columns = {
            role: names.index(name)
            for role, known in _COLUMNS.items()
            for name in reversed(known)
            if name in names
        }
        if {"player", "level"} <= columns.keys():
            return _levels(rows[start + 1 :], columns, len(names), discipline)
    return None


def _levels(
    rows: list[Row], columns: dict[str, int], width: int, discipline: str | None
) -> list[LevelRecord]:
    levels, problems = [], []
    for line, cells in rows:
        row = {role: cells[index] for role, index in columns.items() if index < len(cells)}
        try:
            if any(cells[width:]):
                raise ValueError("it has more cells than the header. Put quotes around a name with a comma")
            if not row.get("level"):
                continue
            if not (name := row.get("game") or discipline):
                raise ValueError("the results hold several games, so a level needs a game column (--game)")
            description = find_description(name)
            levels.append(
                LevelRecord(
                    line, row.get("player", ""), description.name, description.read_level(row["level"])
                )
            )
        except ValueError as error:
            problems.append(Problem(line, str(error)))
    if problems:
        raise BadRowsError(problems)
    return levels
