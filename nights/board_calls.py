"""The boards that the viewer's family should be sitting at now.

An open page puts them in its title, and `static/rookery/board-calls.js` chimes once for each.
"""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Q
from django.urls import reverse

from accounts.models import Player
from castles.access import get_family_ids
from core.queries import fetch_rare_rows
from games.models import Schedule, Status
from nights.models import Board
from nights.own_places import Place
from nights.tournament_boards import OwnBoards


class BoardCall(NamedTuple):
    # A device chimes once for each key, so a board that gets another number or day has a new one.
    key: str
    number: int
    # Empty for the viewer's own board.
    ward_name: str
    # The tournament's name, or empty.
    event: str
    # The page that takes the result.
    url: str


def list_board_calls(viewer: Player, places: Iterable[Place], own_boards: OwnBoards) -> list[BoardCall]:
    """Return the calls for a page that has already read the family's boards."""
    at_nights = [place.board for place in places if place.board]
    return _make_calls(viewer, [*at_nights, *(board for board, _seat in own_boards.to_play)])


def fetch_board_calls(viewer: Player) -> list[BoardCall]:
    """Return the calls for any other page."""
    ids = get_family_ids(viewer)
    boards = Board.objects.filter(
        Q(game__first__in=ids) | Q(game__second__in=ids),
        game__status=Status.UNREPORTED,
        game__is_called_off=False,
        # This also holds for a tournament's board, which has no night.
        night__closed_at=None,
    )
    rows = fetch_rare_rows(boards.select_related("game__first", "game__second", "game__castle"))
    return _make_calls(viewer, rows)


def _make_calls(viewer: Player, boards: list[Board]) -> list[BoardCall]:
    """Return at most one call for each player, the viewer's first."""
    ids = get_family_ids(viewer)
    next_boards: dict[Player, Board] = {}
    # A night's latest board comes first, and of a round robin's boards, the earliest round's.
    for board in sorted(
        filter(_is_due, boards), key=lambda each: -each.game_id if each.night_id else each.round or 0
    ):
        for player in board.game.players:
            if player.pk in ids:
                next_boards.setdefault(player, board)
    return [
        BoardCall(
            key=f"{board.pk}-{board.number}-{board.game.day}",
            number=board.number,
            ward_name="" if player == viewer else str(player),
            event="" if board.night_id else board.game.event,
            url=reverse("lobby", args=[board.night_id]) if board.night_id else reverse("home"),
        )
        for player, board in sorted(next_boards.items(), key=lambda pair: (pair[0] != viewer, pair[0].pk))
    ]


def _is_due(board: Board) -> bool:
    game = board.game
    is_today = game.days_ahead == 0 and game.schedule != Schedule.ANY_DAY
    return is_today and game.status == Status.UNREPORTED
