from django.db import transaction
from django.shortcuts import get_object_or_404

from accounts.models import Player
from castles.access import require_organizer
from castles.audit_log import Action, log_action
from castles.models import Castle, Invitation


@transaction.atomic
def create_invitation(*, actor: Player, castle: Castle) -> Invitation:
    require_organizer(actor, castle)
    log_action(castle, actor, Action.INVITED)
    return Invitation.objects.create(castle=castle)


@transaction.atomic
def revoke_invitation(*, actor: Player, castle: Castle, code: str) -> None:
    require_organizer(actor, castle)
    get_object_or_404(castle.invitations, code=code).delete()
    log_action(castle, actor, Action.REVOKED)
