"""Making and revoking the secret link that a Castle's TV opens without signing in."""

from django.db import transaction

from accounts.models import Player
from castles.access import require_organizer
from castles.audit_log import Action, log_action
from castles.models import Castle
from nights.models import Screen


@transaction.atomic
def make_screen(*, actor: Player, castle: Castle) -> Screen:
    """Return the Castle's TV link, making it if need be. Raise PermissionDenied for a non-organizer."""
    require_organizer(actor, castle)
    screen, is_new = Screen.objects.get_or_create(castle=castle)
    if is_new:
        log_action(castle, actor, Action.SCREEN_MADE)
    return screen


@transaction.atomic
def revoke_screen(*, actor: Player, castle: Castle) -> None:
    """Delete the Castle's TV link, if it has one. Raise PermissionDenied for a non-organizer."""
    require_organizer(actor, castle)
    if Screen.objects.filter(castle=castle).delete()[0]:
        log_action(castle, actor, Action.SCREEN_REVOKED)
