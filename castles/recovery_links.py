"""Cancelling an organizer's recovery link, from the device that it would replace."""

from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import RECOVERY_WAIT, Player, User
from castles.access_links import get_unused_links
from castles.audit_log import Action, log_in_player_castles
from castles.locks import lock_player
from castles.models import AccessLink


def find_cancellable_recovery(player: Player, signed_in_at: datetime | None) -> AccessLink | None:
    """Return a recovery link that this device may cancel, or None.

    That is an unused one, or one used within RECOVERY_WAIT and after the device signed in. `signed_in_at`
    comes from `get_signed_in_at`, and None counts as earlier than any link.
    """
    if not player.links.exists():
        return None
    is_recently_used = Q(used_at__gt=timezone.now() - RECOVERY_WAIT)
    if signed_in_at:
        is_recently_used &= Q(used_at__gt=signed_in_at)
    return (
        player.links.filter(is_recently_used | Q(pk__in=get_unused_links()), kind=AccessLink.Kind.RECOVERY)
        .select_related("issued_by")
        .first()
    )


@transaction.atomic
def cancel_recovery(*, user: User, signed_in_at: datetime | None) -> None:
    """Delete the user's recovery link. Raise ValidationError unless `find_cancellable_recovery` finds one.

    If it was used, this revokes the tokens made since and signs out every session. A view keeps its own
    session with `update_session_auth_hash`.
    """
    player = user.player
    lock_player(player, allow_gone=True)
    link = find_cancellable_recovery(player, signed_in_at)
    if link is None:
        raise ValidationError(_("There is no recovery link for this device to cancel."), code="no_recovery")
    if link.used_at:
        user.tokens.filter(created_at__gte=link.used_at).delete()
        # A new unusable password changes the hash that sessions are checked against.
        user.set_unusable_password()
        user.save(update_fields=["password"])
        player.recovered_at = None
        player.save(update_fields=["recovered_at"])
    link.delete()
    log_in_player_castles(player, player, Action.RECOVERY_CANCELLED)
