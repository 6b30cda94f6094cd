"""Keeps ordinary changes apart from a merge or an erasure, which rewrites who a Castle's players are.

Take locks in this order: `lock_castle`, `block_merges`, then rows; and Castles in the order of their ids.
SQLite has one writer at a time, so there only the checks matter.
"""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import connection
from django.utils.translation import gettext as _

from accounts.models import Player
from castles import change_stamps
from castles.models import Castle

# The first half of the advisory lock's key. The second is the Castle's id.
_PLAYERS_OF_A_CASTLE = 1


def lock_castle(castle: Castle) -> None:
    """One change to a Castle's members at a time, so that its last two organizers cannot both go."""
    if not Castle.objects.select_for_update(no_key=True).filter(pk=castle.pk).values("pk"):
        raise ValidationError(_("This Castle has been deleted."), code="castle_deleted")
    change_stamps.mark_castle_changed(castle.pk)


def block_merges(castle: Castle, *players: Player) -> None:
    """Until the transaction ends, nobody here is merged or erased. Refuse if one of `players` just was.

    Any number of changes can hold it at once. Call it before reading who is a member or who plays whom.
    """
    _advisory_lock("pg_advisory_xact_lock_shared", castle)
    ids = {each.pk for each in players}
    if ids and Player.objects.filter(pk__in=ids, gone="").count() < len(ids):
        raise _player_gone()


def lock_player(player: Player) -> None:
    """For a change to one player that belongs to no Castle. Refuse if they have been merged or erased."""
    if not Player.objects.select_for_update(no_key=True).filter(pk=player.pk, gone="").values("pk"):
        raise _player_gone()


def lock_players_and_castles(*players: Player, also: Iterable[Castle] = ()) -> None:
    """Wait for every change in these players' Castles, hold off new ones, and read the players again."""
    ids = [each.pk for each in players]
    theirs = Castle.objects.filter(memberships__player__in=ids) | Castle.objects.filter(
        memberships__player__guardian__in=ids
    )
    for castle in sorted({*theirs, *also}, key=lambda each: each.pk):
        lock_castle(castle)
        _advisory_lock("pg_advisory_xact_lock", castle)
    for player in sorted(players, key=lambda each: each.pk):
        try:
            player.refresh_from_db(from_queryset=Player.objects.select_for_update(no_key=True))
        except Player.DoesNotExist:
            raise _player_gone() from None


def _advisory_lock(function: str, castle: Castle) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s, %s)", [_PLAYERS_OF_A_CASTLE, castle.pk])


def _player_gone() -> ValidationError:
    return ValidationError(_("That player has just been merged or erased."), code="player_gone")
