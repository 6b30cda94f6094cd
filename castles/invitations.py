from django.db import transaction
from django.shortcuts import get_object_or_404

from accounts.models import Player
from castles.access import require_organizer
from castles.audit_log import Action, log_action
from castles.models import Castle, Invitation


@transaction.atomic
def create_invitation(*, actor: Player, castle: Castle) -> Invitation:
    """Add an invitation with a new code. Raise PermissionDenied unless the actor is an organizer."""
    require_organizer(actor, castle)
    log_action(castle, actor, Action.INVITED)
    return Invitation.objects.create(castle=castle)


@transaction.atomic
def revoke_invitation(*, actor: Player, castle: Castle, code: str) -> None:
    """Delete an invitation, so that its link and code stop working.

    Raise PermissionDenied unless the actor is an organizer, and Http404 if the Castle has no such code.
    """
    require_organizer(actor, castle)
    get_object_or_404(castle.invitations, code=code).delete()
    log_action(castle, actor, Action.REVOKED)
