"""Suspending a Castle, which takes its games out of the ratings, and restoring it."""

from django.db import transaction

from accounts.host import require_host
from accounts.models import Player
from castles.audit_log import Action, log_action
from castles.models import Castle
from ratings.models import Cause
from ratings.pending_changes import queue_rebuild


@transaction.atomic
def set_suspended(*, actor: Player, castle: Castle, suspended: bool) -> None:
    """Suspend or restore a Castle. Only the host may; anyone else gets PermissionDenied.

    It queues a rebuild of each pool, which also covers a game that is being confirmed at this moment.
    """
    require_host(actor)
    if Castle.objects.filter(pk=castle.pk, is_suspended=not suspended).update(is_suspended=suspended):
        played = castle.games.order_by().values_list("discipline", flat=True).distinct()
        for discipline in sorted({*castle.disciplines, *played}):
            queue_rebuild(discipline, Cause.SUSPENSION)
        log_action(castle, actor, Action.SUSPENDED if suspended else Action.RESTORED)
    castle.is_suspended = suspended
