"""A Castle's confirmed games, as files. They hold no rating."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from datetime import time

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from accounts.models import Player
from accounts.names import as_spreadsheet_text, numbered
from castles.models import Castle, Discipline
from games.models import Game, Status

COLUMNS = [
    "played_at",
    "first",
    "second",
    "result",
    "game",
    "handicap",
    "komi",
    "board_size",
    "event",
    "friendly",
    "colours_known",
]
_YES_OR_NO = {True: "yes", False: "no"}


def as_csv(castle: Castle) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(
        [as_spreadsheet_text(c) if isinstance(c, str) else c for c in row] for row in _rows(castle)
    )
    # Excel reads UTF-8 only after this mark.
    return text.getvalue().encode("utf-8-sig")


def as_xlsx(castle: Castle) -> bytes:
    book, saved = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("Games")

    def as_text(value: str) -> object:
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", value))
        cell.data_type, cell.number_format = "s", "@"
        return cell

    for row in _rows(castle):
        sheet.append([as_text(value) if isinstance(value, str) else value for value in row])
    book.save(saved)
    return saved.getvalue()


def as_pgn(castle: Castle) -> bytes:
    """The chess games, without moves."""
    names, text = _names(castle), io.StringIO()
    for game in _games(castle, discipline=Discipline.CHESS):
        tags = {"Event": game.event or "?", "Site": castle.name, "Date": f"{game.day:%Y.%m.%d}", "Round": "?"}
        tags |= {"White": names[game.first_id], "Black": names[game.second_id], "Result": game.result}
        if not game.colours_known:
            tags["ColoursKnown"] = "no"
        if game.friendly:
            tags["Friendly"] = "yes"
        for name, value in tags.items():
            escaped = value.replace("\\", "\\\\").replace('"', '\\"')
            text.write(f'[{name} "{escaped}"]\n')
        text.write(f"\n{game.result}\n\n")
    return text.getvalue().encode()


FORMATS = {
    "csv": (as_csv, "text/csv; charset=utf-8"),
    "xlsx": (as_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "pgn": (as_pgn, "application/x-chess-pgn"),
}


def _games(castle: Castle, **which: str) -> Iterator[Game]:
    return castle.games.filter(status=Status.CONFIRMED, **which).order_by("played_at", "pk").iterator()


def _names(castle: Castle) -> dict[int, str]:
    """Namesakes get their number, or they would come back as one player."""
    names = dict(
        Player.objects.filter(memberships__castle=castle, merged__moved__isnull=True).values_list(
            "pk", "name"
        )
    )
    counts = Counter(name.casefold() for name in names.values())
    return {pk: name if counts[name.casefold()] == 1 else numbered(name, pk) for pk, name in names.items()}


def _rows(castle: Castle) -> Iterator[list[object]]:
    yield list(COLUMNS)
    names, zone = _names(castle), castle.zone
    for game in _games(castle):
        local = game.played_at.astimezone(zone)
        played_at = (local.date() if local.time() == time(12) else local).isoformat()
        odds, flags = (game.handicap, game.komi, game.board_size), (game.friendly, game.colours_known)
        players = names[game.first_id], names[game.second_id]
        yield [
            played_at,
            *players,
            game.result,
            game.discipline,
            *odds,
            game.event,
            *map(_YES_OR_NO.get, flags),
        ]
