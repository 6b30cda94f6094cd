"""Locks on Castles and players. Each is held until the transaction ends.

Take them in this order: `lock_castle`, `block_merges`, then rows; and Castles in the order of their ids.
SQLite has one writer at a time, so there these functions only make their checks.
"""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import connection
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.models import Castle
from core.staging import UNFINISHED

# The first half of the advisory lock's key. The second is the Castle's id.
_MERGE_LOCK_CLASS = 1


def lock_castle(castle: Castle) -> None:
    """Lock the Castle's row. Raise ValidationError if it has been deleted.

    Membership changes take this lock so that, for example, the last two organizers cannot both leave.
    """
    if not Castle._base_manager.select_for_update(no_key=True).filter(pk=castle.pk).values("pk"):
        raise ValidationError(_("This Castle has been deleted."), code="castle_deleted")


def lock_castle_alone(castle: Castle) -> None:
    """Wait for every change under way at the Castle, and hold off new ones until the transaction ends."""
    lock_castle(castle)
    _take_advisory_lock("pg_advisory_xact_lock", castle)


def block_merges(castle: Castle, *players: Player) -> None:
    """Hold off merges and erasures in this Castle. Raise ValidationError if one of `players` is gone.

    The lock is shared, so any number of changes can hold it at once. Take it before reading who is a member
    or who plays whom.
    """
    _take_advisory_lock("pg_advisory_xact_lock_shared", castle)
    ids = {each.pk for each in players}
    if ids and Player.objects.filter(pk__in=ids, gone="").count() < len(ids):
        raise _make_player_gone_error()


def lock_player(player: Player, *, allow_gone: bool = False) -> None:
    """Lock the player's row, and reload the player in place.

    Raise ValidationError if they have been deleted or, without `allow_gone`, merged or erased.
    """
    players = Player.objects.all() if allow_gone else Player.objects.filter(gone="")
    try:
        player.refresh_from_db(from_queryset=players.select_for_update(no_key=True))
    except Player.DoesNotExist:
        raise _make_player_gone_error() from None


def lock_players_and_castles(*players: Player, also: Iterable[Castle] = ()) -> None:
    """Lock the players, their families' Castles and the Castles in `also`, for a merge or an erasure.

    It waits for every change that holds `block_merges` there, and reloads the players in place. The caller
    checks whether they are gone. Raises ValidationError while one of the Castles has an import or an undo
    under way.
    """
    ids = [each.pk for each in players]
    castles = Castle.objects.filter(memberships__player__in=ids) | Castle.objects.filter(
        memberships__player__guardian__in=ids
    )
    for castle in sorted({*castles, *also}, key=lambda each: each.pk):
        lock_castle_alone(castle)
        _require_no_import(castle)
    for player in sorted(players, key=lambda each: each.pk):
        lock_player(player, allow_gone=True)


def _require_no_import(castle: Castle) -> None:
    """An import's hidden rows name the players as they were when it began."""
    if Castle.objects.filter(pk=castle.pk, imports__state__in=UNFINISHED).exists():
        message = _(
            "Nothing was changed, because games are being imported or removed. Try again in a minute."
        )
        raise ValidationError(message, code="import_under_way")


def _take_advisory_lock(function: str, castle: Castle) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s, %s)", [_MERGE_LOCK_CLASS, castle.pk])


def _make_player_gone_error() -> ValidationError:
    return ValidationError(_("That player has just been merged or erased."), code="player_gone")
