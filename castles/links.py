"""Single-use links: to claim a player, to become their guardian, or to get back in after losing a phone."""

import secrets
from datetime import datetime, timedelta

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.guests import is_guest
from accounts.models import RECOVERY_ON_TRIAL, Player, User
from accounts.tokens import digest
from castles.access import family_memberships, run_castle_ids
from castles.audit import Action, log_for
from castles.models import AccessLink, Membership, Notice
from castles.notices import notify, readers_for

Kind = AccessLink.Kind

LASTS: dict[str, timedelta] = {
    Kind.CLAIM: timedelta(days=7),
    Kind.GUARDIAN: timedelta(days=7),
    Kind.RECOVERY: timedelta(hours=24),
}


def why_not(actor: Player, player: Player, kind: str) -> str | None:
    """What stands in the way of this link. It is asked again when the link is used."""
    is_ward = player.guardian_id is not None and not player.has_login
    if kind != Kind.RECOVERY and (player.is_newly_recovered or (is_ward and actor.is_newly_recovered)):
        return _("This has to wait until 7 days after a link from an organizer was used.")
    if is_ward and kind != Kind.RECOVERY:
        if player.guardian_id == actor.pk:
            return None
        if kind == Kind.CLAIM:
            return _("Their guardian gives out that link.")
    places = family_memberships(player) if kind == Kind.RECOVERY else player.memberships.all()
    if not places.filter(status=Membership.Status.ADMITTED, castle__in=run_castle_ids(actor)).exists():
        return _("Only an organizer of their Castle gives out that link.")
    if kind != Kind.RECOVERY and not is_ward:
        return _("This player has a login already.") if player.has_login else None
    if kind == Kind.RECOVERY and (
        player == actor or not player.user or player.user.is_superuser or not is_guest(player.user)
    ):
        return _("Recovery is only for someone whose phone was their one way in.")
    # From here on, the link takes the player away from whoever holds them now.
    if family_memberships(player).values("castle").order_by().distinct().count() > 1:
        return _("They belong to another Castle too, so only the host can let them back in.")
    if player.is_newly_recovered:
        return _("They used a recovery link in the last 7 days, so only the host can let them back in.")
    return None


@transaction.atomic
def issue_link(*, actor: Player, player: Player, kind: str) -> tuple[AccessLink, str]:
    """The link, and its path. It replaces any unused one of its kind."""
    _lock(player)
    if cause := why_not(actor, player, kind):
        raise PermissionDenied(cause)
    player.links.filter(kind=kind, used_at=None).delete()
    secret = secrets.token_urlsafe(24)
    link = player.links.create(
        kind=kind, issued_by=actor, digest=digest(secret), expires_at=timezone.now() + LASTS[kind]
    )
    log_for(player, actor, Action(f"{kind}_link"), player)
    return link, reverse("redeem_link", args=[secret])


def link_with(secret: str) -> AccessLink:
    return get_object_or_404(_unused().select_related("player", "issued_by"), digest=digest(secret))


def recovery_to_cancel(player: Player, signed_in_at: datetime | None) -> AccessLink | None:
    """A link that this device may object to. `signed_in_at` is None if it is older than any link."""
    if not player.links.exists():
        return None
    used_lately = Q(used_at__gt=timezone.now() - RECOVERY_ON_TRIAL)
    if signed_in_at:
        used_lately &= Q(used_at__gt=signed_in_at)
    return (
        player.links.filter(used_lately | Q(pk__in=_unused()), kind=Kind.RECOVERY)
        .select_related("issued_by")
        .first()
    )


@transaction.atomic
def cancel_recovery(*, user: User, signed_in_at: datetime | None) -> None:
    """If the link was used, every session is signed out. The caller keeps its own alive."""
    player = _lock(user.player)
    link = recovery_to_cancel(player, signed_in_at)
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
    log_for(player, player, Action.RECOVERY_CANCELLED)


def replacements_to_cancel(former_guardian: Player) -> QuerySet[AccessLink]:
    """Return the links from organizers that have lately given this person's wards another guardian."""
    lately = timezone.now() - RECOVERY_ON_TRIAL
    links = AccessLink.objects.filter(replaced=former_guardian, used_at__gt=lately)
    return links.select_related("player__guardian", "issued_by").order_by("pk")


@transaction.atomic
def take_back_ward(*, actor: Player, ward_id: int) -> Player:
    """For a guardian whom an organizer's link replaced, within 7 days. Raises Http404 for anyone else."""
    ward = _lock(get_object_or_404(replacements_to_cancel(actor), player=ward_id).player)
    get_object_or_404(replacements_to_cancel(actor), player=ward_id).delete()
    notify(readers_for([ward]), Notice.Kind.GUARDIAN, "restored", player=ward)
    ward.guardian, ward.recovered_at = actor, None
    ward.save(update_fields=["guardian", "recovered_at"])
    log_for(ward, actor, Action.TOOK_BACK, ward)
    return ward


def _unused() -> QuerySet[AccessLink]:
    return AccessLink.objects.filter(used_at=None, expires_at__gt=timezone.now())


def _lock(player: Player) -> Player:
    player.refresh_from_db(from_queryset=Player.objects.select_for_update(no_key=True))
    return player
