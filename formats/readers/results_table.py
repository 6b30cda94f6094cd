"""One game a row: Rookery's own CSV, and the sheets that clubs keep."""

import re
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice, zip_longest

from formats.dates import Dates, looks_like_a_date
from formats.readers.cells import (
    clean_event_name,
    find_description,
    normalize_heading,
    read_board_size,
    read_number,
)
from formats.records import (
    DRAW,
    FIRST_WON,
    REVERSED,
    SECOND_WON,
    BadFileError,
    GameRecord,
    Hints,
    NoResultsError,
    NotPlayed,
    Problem,
    Record,
    Row,
    quote_cell,
)
from ratings.engine.disciplines import DESCRIPTIONS, Description, Odds

ROWS_ABOVE_A_HEADER = 20
_MOST_COLUMNS_SHOWN = 40
_NAMES = {
    "played_at": "playedat date played dateplayed datetime timestamp when day datum 日付 対局日",
    "first": "first sente 先手",
    "second": "second gote 後手",
    "white": "white whiteplayer playerwhite whitename weiss blancs 白",
    "black": "black blackplayer playerblack blackname schwarz noirs 黒",
    "one": "player1 p1 playera player home name1",
    "other": "player2 p2 playerb opponent away name2",
    "winner": "winner wonby 勝者",
    "loser": "loser 敗者",
    "result": "result score outcome res ergebnis résultat 結果",
    "game": "game discipline",
    "handicap": "handicap stones hcp",
    "komi": "komi",
    "board_size": "boardsize size",
    "event": "event tournament",
    "friendly": "friendly",
    "colours_known": "coloursknown colorsknown",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_PAIRS = ("first", "second"), ("white", "black"), ("one", "other"), ("winner", "loser")
_PLAIN_ORDER = "played_at", "first", "second", "result", "game", "handicap", "komi", "board_size"
_SCORES = {
    FIRST_WON: r"1(\.0)?([-:]0(\.0)?)?|win|won",
    SECOND_WON: r"0(\.0)?([-:]1(\.0)?)?|l|loss|lost",
    DRAW: r"(1/2|½|0?\.5|=)([-:](1/2|½|0?\.5|=))?|d|drawn?|jigo|tie|remis|持碁",
    "white": r"w(hite)?(\+.*|wins|won)?",
    "black": r"b(lack)?(\+.*|wins|won)?",
    "": r"[-+][/:]?[-+]|[01]f?-[01]f+|f-1|1f-0|0-0|\*|bye|forfeit|default|[bw]\+f(orfeit)?",
}
_GUARD = re.compile(r"^'(?=[=+@-])")
_YES_OR_NO = {"yes": True, "true": True, "1": True, "no": False, "false": False, "0": False}


class _UnknownResultError(ValueError):
    pass


def read(rows: list[Row], hints: Hints) -> list[Record]:
    columns, header, body = _chosen_layout(rows, hints) if hints.columns else _layout(rows)
    pair = next(pair for pair in _PAIRS if set(pair) <= columns.keys())

    def column(role: str) -> set[str]:
        return {cells[columns[role]] for _line, cells in body if columns.get(role, len(cells)) < len(cells)}

    dates = Dates(column("played_at"), hints)
    # Beside an L, a W is a win and not White.
    w_is_a_win = pair != ("white", "black") or bool({"l", "L"} & column("result"))
    left_is_white = columns.get("white", 0) < columns.get("black", 0)
    game = partial(
        _game, pair=pair, dates=dates, hints=hints, w_is_a_win=w_is_a_win, left_is_white=left_is_white
    )
    records: list[Record] = []
    for line, cells in body:
        if cells == header:
            continue
        row = {role: cells[at] for role, at in columns.items() if at < len(cells)}
        try:
            if header and any(cells[len(header) :]):
                raise ValueError("it has more cells than the header. Put quotes around a name with a comma")
            records.append(game(line, row))
        except ValueError as error:
            written = row.get("result") or row.get("winner", "")
            unknown = written if isinstance(error, _UnknownResultError) else ""
            stand_in = None
            with suppress(ValueError):
                stand_in = game(line, row | {"result": DRAW})
            stand_in = stand_in if isinstance(stand_in, GameRecord) else None
            records.append(Problem(line, str(error), result=unknown, stand_in=stand_in))
    return records


def sample_columns(rows: list[Row], hints: Hints) -> tuple[list[list[str]], dict[str, int]]:
    try:
        columns, header, body = _chosen_layout(rows, hints) if hints.columns else _layout(rows)
    except BadFileError:
        widest = max(len(row.cells) for row in rows[:ROWS_ABOVE_A_HEADER])
        columns, header, body = (
            dict(hints.columns),
            [],
            [row for row in rows[:50] if len(row.cells) == widest],
        )
    top = zip_longest(header, *(row.cells for row in body[:3]), fillvalue="")
    return [[cell[:40] for cell in cells] for cells in islice(top, _MOST_COLUMNS_SHOWN)], columns


def _chosen_layout(rows: list[Row], hints: Hints) -> tuple[dict[str, int], list[str], list[Row]]:
    """The games begin at the first row that has a date or a result where the user says they are."""
    columns = dict(hints.columns)
    if not _is_enough(columns):
        raise BadFileError("the columns need two players, and a result or a winner")
    for start, (_line, cells) in enumerate(rows[:ROWS_ABOVE_A_HEADER]):
        row = {role: cells[at] for role, at in columns.items() if at < len(cells)}
        result = row.get("result") or row.get("winner", "")
        if looks_like_a_date(row.get("played_at", "")) or (
            result and (_score(result) or cells.count(result) > 1)
        ):
            return (
                columns,
                rows[start - 1].cells if start and len(rows[start - 1].cells) >= len(cells) else [],
                rows[start:],
            )
    return columns, rows[0].cells if rows else [], rows[1:]


def _is_enough(columns: dict[str, int]) -> bool:
    return bool({"result", "winner"} & columns.keys()) and any(set(pair) <= columns.keys() for pair in _PAIRS)


def _layout(rows: list[Row]) -> tuple[dict[str, int], list[str], list[Row]]:
    """The columns by role, the header if there is one, and the rows below it."""
    for start, (line, cells) in enumerate(rows[:ROWS_ABOVE_A_HEADER]):
        names = [normalize_heading(cell) for cell in cells]
        # Where several names would do for a role, the one listed first wins.
        columns = {role: names.index(name) for name, role in reversed(_ROLES.items()) if name in names}
        if _is_enough(columns):
            if twice := [cells[at] for at in columns.values() if names.count(names[at]) > 1]:
                raise BadFileError(f"line {line}: there are two columns named {twice[0]}")
            below = rows[start + 1 :]
            # A column called Game often just numbers them.
            if "game" in columns and below and "".join(below[0].cells[columns["game"] :][:1]).isdecimal():
                del columns["game"]
            return columns, cells, below
    for start, (_line, cells) in enumerate(rows[:ROWS_ABOVE_A_HEADER]):
        if (guessed := _without_header(cells)) and not any(_is_game_row(row.cells) for row in rows[:start]):
            return guessed, [], rows[start:]
    raise NoResultsError(
        "it needs a header row that names two players and a result, such as played_at,first,second,result"
    )


def _is_game_row(cells: list[str]) -> bool:
    """Rows above the first game are taken for a title, so none of them may look like a game."""
    return sum(map(bool, cells)) > 2 and any(map(looks_like_a_date, cells))


def _without_header(cells: list[str]) -> dict[str, int] | None:
    dated = [at for at, cell in enumerate(cells) if looks_like_a_date(cell)]
    if dated == [0] and len(cells) > 4 and cells[4].casefold() in DESCRIPTIONS:
        return {role: at for at, role in enumerate(_PLAIN_ORDER)}
    rest = [at for at, cell in enumerate(cells) if cell and at not in dated]
    if len(rest) != 3 or len(dated) > 1:
        return None
    results = [at for at in rest if _score(cells[at]) is not None] or [
        at for at in rest[2:] if cells[at] in cells[:at]
    ]
    if not results:
        return None
    one, other = (at for at in rest if at != results[-1])
    return {"one": one, "other": other, "result": results[-1]} | ({"played_at": dated[0]} if dated else {})


def _game(
    line: int, row: dict[str, str], pair: tuple[str, str], dates: Dates, hints: Hints, **result_style: bool
) -> Record:
    # An export puts an apostrophe before what a spreadsheet would run.
    one, other, event = (_GUARD.sub("", row.get(role, "")) for role in (*pair, "event"))
    written = row.get("result") or row.get("winner", "")
    written = hints.results.get(written, written)
    if "bye" in (one.casefold(), other.casefold()) or (written and _score(written) == ""):
        return NotPlayed(line)
    for role in pair:
        if not row.get(role):
            raise ValueError(f"{role if role in _PLAIN_ORDER else 'a player'} is empty")
    description = find_description(row.get("game") or hints.discipline or "chess")
    result = _result(written, one, other, pair, description, **result_style)
    if pair == ("white", "black") and description.shades[0] != "light":
        one, other, result = other, one, REVERSED[result]
    odds = _odds(description.name, row.get("handicap", ""), row.get("komi", ""), row.get("board_size", ""))
    known = _yes_or_no(row, "colours_known", pair in _PAIRS[:2])
    played_at, event = dates.read(row.get("played_at", "")), clean_event_name(event)
    return GameRecord(
        line,
        one,
        other,
        result,
        played_at,
        description.name,
        event,
        _yes_or_no(row, "friendly", False),
        known,
        odds,
    )


def _result(
    written: str,
    one: str,
    other: str,
    pair: tuple[str, str],
    description: Description,
    *,
    w_is_a_win: bool,
    left_is_white: bool,
) -> str:
    """From the side of `one`."""
    score = _score(written)
    if pair == ("winner", "loser"):
        return DRAW if score == DRAW and written != one else FIRST_WON
    if written.casefold() in (one.casefold(), other.casefold()):
        return FIRST_WON if written.casefold() == one.casefold() else SECOND_WON
    if written.casefold() == "w" and w_is_a_win:
        score = FIRST_WON
    if score in ("white", "black") and pair in _PAIRS[:2]:
        one_is_white = pair[0] == "white" or description.shades[0] == "light"
        return FIRST_WON if (score == "white") == one_is_white else SECOND_WON
    if score in REVERSED:
        # In chess a score is White's. Elsewhere it is that of the name on the left.
        is_blacks = pair[0] == "white" and not left_is_white and description.shades[0] != "light"
        return REVERSED[score] if is_blacks else score
    if not written:
        raise ValueError("the result is empty")
    if score:
        raise _UnknownResultError(f"the result {quote_cell(written)} names a colour, but the columns do not")
    if looks_like_a_date(written) or re.fullmatch(r"\d\d?[-. ][A-Za-z]{3}|[A-Za-z]{3}[-. ]\d\d?", written):
        raise _UnknownResultError(
            f"the result {quote_cell(written)} was made into a date. Say what it was (--result)"
        )
    raise _UnknownResultError(f"the result {quote_cell(written)} is not 1-0, 0-1, 1/2-1/2 or a player's name")


@lru_cache(maxsize=1000)
def _score(written: str) -> str | None:
    plain = re.sub(r"\s", "", written.casefold()).translate(str.maketrans("–—−,", "---."))
    return next((score for score, pattern in reversed(_SCORES.items()) if re.fullmatch(pattern, plain)), None)


@lru_cache(maxsize=1000)
def _odds(discipline: str, handicap: str, komi: str, size: str) -> Odds:
    return DESCRIPTIONS[discipline].checked(
        Odds(re.sub(r"^0[.,]0+$", "", handicap), read_number(komi, "komi"), read_board_size(size))
    )


def _yes_or_no(row: dict[str, str], column: str, otherwise: bool) -> bool:
    if not (cell := row.get(column)):
        return otherwise
    if cell.casefold() not in _YES_OR_NO:
        raise ValueError(f"{column} is {quote_cell(cell)}, not yes or no")
    return _YES_OR_NO[cell.casefold()]
