"""The boards that a player is at, for when they are merged or erased in the middle of a night."""

from collections.abc import Iterable

from django.db.models import Q

from accounts.models import Player
from nights import pairing
from nights.models import Board


def boards_in_play(player: Player) -> list[Board]:
    """Oldest first."""
    theirs = Board.objects.filter(Q(game__first=player) | Q(game__second=player), night__closed_at=None)
    return list(theirs.filter(game__is_called_off=False, game__record=None).select_related("game", "night"))


def call_off(boards: Iterable[Board]) -> None:
    for board in boards:
        pairing.cancel(board)
