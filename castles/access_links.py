"""Issuing single-use links to claim a player, become their guardian, or recover a guest's login.

`people/link_redemption.py` redeems them.
"""

import secrets
from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.guests import is_guest
from accounts.models import Player
from castles.access import get_family_memberships, get_organized_castle_ids
from castles.audit_log import Action, log_in_player_castles
from castles.locks import lock_player
from castles.models import AccessLink, Membership
from core.hashing import make_digest

Kind = AccessLink.Kind

LIFETIMES: dict[str, timedelta] = {
    Kind.CLAIM: timedelta(days=7),
    Kind.GUARDIAN: timedelta(days=7),
    Kind.RECOVERY: timedelta(hours=24),
}


def find_link_obstacle(actor: Player, player: Player, kind: str) -> str | None:
    """Return why the actor may not issue this kind of link for the player, or None if they may.

    A ward's claim link comes from their guardian, and their guardian link from the guardian or an organizer.
    Every other link comes from an organizer. The check is repeated when the link is used.
    """
    is_ward = player.guardian_id is not None and not player.has_login
    if kind != Kind.RECOVERY and (player.is_newly_recovered or (is_ward and actor.is_newly_recovered)):
        return _("This has to wait until 7 days after a link from an organizer was used.")
    if is_ward and kind != Kind.RECOVERY:
        if player.guardian_id == actor.pk:
            return None
        if kind == Kind.CLAIM:
            return _("Their guardian gives out that link.")
    memberships = get_family_memberships(player) if kind == Kind.RECOVERY else player.memberships.all()
    if not memberships.filter(
        status=Membership.Status.ADMITTED, castle__in=get_organized_castle_ids(actor)
    ).exists():
        return _("Only an organizer of their Castle gives out that link.")
    if kind != Kind.RECOVERY and not is_ward:
        return _("This player has a login already.") if player.has_login else None
    if kind == Kind.RECOVERY and (
        player == actor or not player.user or player.user.is_superuser or not is_guest(player.user)
    ):
        return _("Recovery is only for someone whose phone was their one way in.")
    # What is left is a recovery or an organizer's change of guardian. Both override someone's access.
    if get_family_memberships(player).values("castle").order_by().distinct().count() > 1:
        return _("They belong to another Castle too, so only the host can let them back in.")
    if player.is_newly_recovered:
        return _("They used a recovery link in the last 7 days, so only the host can let them back in.")
    return None


@transaction.atomic
def issue_link(*, actor: Player, player: Player, kind: str) -> tuple[AccessLink, str]:
    """Create a link, and return it with its path. It replaces the player's unused link of that kind.

    Raise PermissionDenied if `find_link_obstacle` finds one.
    """
    lock_player(player, allow_gone=True)
    if obstacle := find_link_obstacle(actor, player, kind):
        raise PermissionDenied(obstacle)
    player.links.filter(kind=kind, used_at=None).delete()
    secret = secrets.token_urlsafe(24)
    link = player.links.create(
        kind=kind, issued_by=actor, digest=make_digest(secret), expires_at=timezone.now() + LIFETIMES[kind]
    )
    log_in_player_castles(player, actor, Action(f"{kind}_link"), player)
    return link, reverse("redeem_link", args=[secret])


def get_link(secret: str) -> AccessLink:
    """Return the link with this secret. Raise Http404 if it is unknown, used or expired."""
    return get_object_or_404(
        get_unused_links().select_related("player", "issued_by"), digest=make_digest(secret)
    )


def get_unused_links() -> QuerySet[AccessLink]:
    return AccessLink.objects.filter(used_at=None, expires_at__gt=timezone.now())
