"""Keeping two members from being paired at club nights."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import require_organizer
from castles.locks import block_merges
from castles.models import Castle
from games.permissions import require_members
from nights.models import KeepApart


@transaction.atomic
def keep_apart(*, actor: Player, castle: Castle, first: Player, second: Player) -> KeepApart:
    """Stop these two from being paired, and return the row that says so. Doing it twice changes nothing.

    Raise PermissionDenied unless the actor is an organizer, and ValidationError unless the two are different
    members.
    """
    require_organizer(actor, castle)
    block_merges(castle, first, second)
    require_members(castle, [first, second])
    if first == second:
        raise ValidationError(_("Choose two different players."), code="same_player")
    one, other = sorted([first, second], key=lambda player: player.pk)
    return castle.kept_apart.get_or_create(one=one, other=other)[0]


def stop_keeping_apart(*, actor: Player, castle: Castle, pair_id: int) -> None:
    """Delete a `KeepApart`. Raise PermissionDenied for a non-organizer, and Http404 if there is none."""
    require_organizer(actor, castle)
    get_object_or_404(castle.kept_apart, pk=pair_id).delete()
