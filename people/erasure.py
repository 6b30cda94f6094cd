"""Erasing a player. Their games and levels stay, without a name, so that no other rating changes."""

from contextlib import suppress

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from accounts.models import Player
from accounts.recovery_wait import require_not_newly_recovered
from castles.access import (
    get_castles_with_authority,
    require_may_decide_for,
)
from castles.locks import lock_players_and_castles
from castles.membership import end_membership
from castles.models import Castle, Membership
from games.models import Statement
from games.reports import report_result
from games.terms import Changes, Result
from people.anonymization import anonymize_player
from people.castle_deletion import delete_castle, has_games


@transaction.atomic
def erase_player(*, actor: Player, player: Player) -> None:
    """End the player's memberships and remove their personal data. It cannot be undone.

    A Castle that has no games and nobody but them is deleted too. The player or their guardian may or, if
    they have no voice, an organizer. Raise PermissionDenied for anyone else, and during the wait after a
    recovery. Raise ValidationError for the host, and for a last organizer whom `end_membership` refuses.
    """
    require_may_decide_for(actor, player)
    lock_players_and_castles(player)
    if player.gone:
        return
    # Check again: the player may have been claimed while this request waited for the lock.
    require_may_decide_for(actor, player)
    require_not_newly_recovered(actor)
    require_not_newly_recovered(player)
    if player.user and player.user.is_superuser:
        raise ValidationError(_("The host's account cannot be erased."), code="is_host")
    _decline_awaited_games(actor, player)
    for membership in player.memberships.exclude(status=Membership.Status.LEFT).select_related("castle"):
        if membership.is_organizer and _is_unused(membership.castle):
            delete_castle(actor=actor, castle=membership.castle)
        elif actor.acts_for(player) or membership.castle in get_castles_with_authority(actor, player):
            end_membership(actor=actor, membership=membership)
    anonymize_player(player)


def _is_unused(castle: Castle) -> bool:
    """Return whether the Castle has no games, and only ever had one member."""
    return castle.memberships.count() == 1 and not has_games(castle)


def _decline_awaited_games(actor: Player, player: Player) -> None:
    """Decline the rulings that wait for the player to accept them, since nobody could afterwards.

    A game that had a result before the ruling keeps it.
    """
    awaits = Q(awaits_first=True, first=player) | Q(awaits_second=True, second=player)
    rulings = Statement.objects.filter(awaits, is_open=True).select_related("game__castle")
    for ruling in rulings if actor.acts_for(player) else ():
        with suppress(PermissionDenied):
            report_result(actor=actor, game=ruling.game, changes=Changes(Result.VOID), player=player)
