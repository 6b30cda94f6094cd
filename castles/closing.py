"""Closing and reopening a Castle. `people/castle_deletion.py` deletes one."""

from django.db import transaction
from django.utils import timezone

from accounts.models import Player
from castles.access import get_members, require_organizer
from castles.audit_log import Action, log_action
from castles.locks import lock_castle
from castles.models import Castle, Notice
from castles.notices import get_readers, notify_readers


@transaction.atomic
def set_closed(*, actor: Player, castle: Castle, closed: bool) -> None:
    """Close or reopen the Castle, and notify its members. Closing also ends its open nights.

    A closed Castle keeps its members and history, and accepts nothing new. Raise PermissionDenied unless the
    actor is an organizer.
    """
    lock_castle(castle)
    require_organizer(actor, castle)
    if Castle.objects.filter(pk=castle.pk, is_closed=not closed).update(is_closed=closed):
        log_action(castle, actor, Action.CLOSED if closed else Action.REOPENED)
        readers = get_readers(get_members(castle).select_related("guardian"))
        notify_readers(
            readers,
            Notice.Kind.MEMBERSHIP,
            "closed" if closed else "reopened",
            apart_from=actor,
            castle=castle,
        )
    if closed:
        castle.nights.filter(closed_at=None).update(closed_at=timezone.now())
    castle.is_closed = closed
