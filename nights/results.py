"""Which games belong to a night, and which of them are not settled."""

from django.db.models import Exists, OuterRef, Q

from games.models import GameQuerySet, Status
from nights.models import Board, Night


def get_night_games(night: Night) -> GameQuerySet:
    """Paired, added by the players themselves, or entered from slips."""
    return night.castle.games.filter(discipline=night.discipline, day=night.day)


def get_unreported_games(night: Night) -> GameQuerySet:
    """Boards with no result. One that a player left may have been played to its end, so it is among them."""
    first, second = OuterRef("first"), OuterRef("second")
    entered_apart = get_night_games(night).filter(
        Q(first=first, second=second) | Q(first=second, second=first), board=None, pk__gt=OuterRef("pk")
    )
    was_left = Q(board__why_called_off=Board.Reason.LEFT) & ~Exists(entered_apart)
    return get_night_games(night).filter(
        Q(is_called_off=False) | was_left, status=Status.UNREPORTED, board__isnull=False
    )


def get_unfinished_games(night: Night) -> GameQuerySet:
    unsettled = get_night_games(night).filter(
        status__in=[Status.WAITING, Status.DISPUTED], open_since__isnull=False
    )
    return (get_unreported_games(night) | unsettled).with_claims().order_by("pk")
