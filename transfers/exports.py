"""A Castle's confirmed games, as files. They hold no rating."""

import csv
import io
from collections.abc import Iterator
from datetime import time

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from accounts.models import Player
from accounts.names import add_player_number
from castles.models import Castle, Discipline
from core.spreadsheets import escape_formula
from games.models import Game, Status
from transfers.duplicate_rows import match_imported_games
from transfers.player_names import Roster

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


def export_csv(castle: Castle) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(
        [escape_formula(c) if isinstance(c, str) else c for c in row] for row in _rows(castle)
    )
    # Excel reads UTF-8 only after this mark.
    return text.getvalue().encode("utf-8-sig")


def export_xlsx(castle: Castle) -> bytes:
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


def export_pgn(castle: Castle) -> bytes:
    """The chess games, without moves."""
    text = io.StringIO()
    for game, white, black in _games(castle, discipline=Discipline.CHESS):
        tags = {"Event": game.event or "?", "Site": castle.name, "Date": f"{game.day:%Y.%m.%d}", "Round": "?"}
        tags |= {"White": white, "Black": black, "Result": game.result}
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
    "csv": (export_csv, "text/csv; charset=utf-8"),
    "xlsx": (export_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "pgn": (export_pgn, "application/x-chess-pgn"),
}


def _games(castle: Castle, **which: str) -> Iterator[tuple[Game, str, str]]:
    """Yield each game with its players' names. Any that could mean someone else gets the player's number."""
    ambiguous = Roster(castle).ambiguous_ids()

    def name_of(player: Player) -> str:
        # Every erased player has the same name, here and in whichever Castle reads the file.
        return (
            add_player_number(player.name, player.pk)
            if player.gone or player.pk in ambiguous
            else player.name
        )

    games = castle.games.filter(status=Status.CONFIRMED, **which).annotate(is_imported=match_imported_games())
    for game in games.select_related("first", "second").order_by("played_at", "pk").iterator():
        yield game, name_of(game.first), name_of(game.second)


def _rows(castle: Castle) -> Iterator[list[object]]:
    yield list(COLUMNS)
    zone = castle.zone
    for game, *players in _games(castle):
        local = game.played_at.astimezone(zone)
        # A game reported live keeps its time even at noon, since an import knows it by that alone.
        is_bare_date = local.time() == time(12) and getattr(game, "is_imported", False)
        odds, flags = (game.handicap, game.komi, game.board_size), (game.friendly, game.colours_known)
        yield [
            (local.date() if is_bare_date else local).isoformat(),
            *players,
            game.result,
            game.discipline,
            *odds,
            game.event,
            *map(_YES_OR_NO.get, flags),
        ]
