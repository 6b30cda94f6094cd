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

from accounts.guests import is_guest, new_guest_login, require_not_newly_recovered
from accounts.models import RECOVERY_ON_TRIAL, Player, User
from accounts.tokens import digest
from castles.access import family_memberships, run_castle_ids
from castles.audit import Action, log
from castles.models import AccessLink, Membership

Kind = AccessLink.Kind

LASTS: dict[str, timedelta] = {
    Kind.CLAIM: timedelta(days=7),
    Kind.GUARDIAN: timedelta(days=7),
    Kind.RECOVERY: timedelta(hours=24),
}


def why_not(actor: Player, player: Player, kind: str) -> str | None:
    """What stands in the way of this link. It is asked again when the link is used."""
    if kind == Kind.CLAIM and player.guardian_id and not player.has_login:
        if actor.is_newly_recovered:
            return _("This has to wait until 7 days after your recovery link was used.")
        return None if player.guardian_id == actor.pk else _("Their guardian gives out that link.")
    if not player.memberships.admitted().filter(castle__in=run_castle_ids(actor)).exists():
        return _("Only an organizer of their Castle gives out that link.")
    if kind != Kind.RECOVERY:
        return _("This player has a login or a guardian already.") if player.has_voice else None
    if player == actor or not player.user or player.user.is_superuser or not is_guest(player.user):
        return _("Recovery is only for someone whose phone was their one way in.")
    if family_memberships(player).values("castle").order_by().distinct().count() > 1:
        return _("They belong to another Castle too, so only the host can let them back in.")
    if player.is_newly_recovered:
        return _("They used a recovery link in the last 7 days, so only the host can let them back in.")
    return None


@transaction.atomic
def issue_link(*, actor: Player, player: Player, kind: str) -> tuple[AccessLink, str]:
    """The link, and its path. It replaces any earlier one of its kind."""
    _lock(player)
    if cause := why_not(actor, player, kind):
        raise PermissionDenied(cause)
    player.links.filter(kind=kind).delete()
    secret = secrets.token_urlsafe(24)
    link = player.links.create(
        kind=kind, issued_by=actor, digest=digest(secret), expires_at=timezone.now() + LASTS[kind]
    )
    _log(player, actor, Action(f"{kind}_link"), player)
    return link, reverse("redeem_link", args=[secret])


def link_with(secret: str) -> AccessLink:
    return get_object_or_404(_unused().select_related("player", "issued_by"), digest=digest(secret))


@transaction.atomic
def redeem_link(*, secret: str, user: User | None) -> User:
    """Returns the login that now holds the player. Without one, a claim makes a guest's."""
    player = _lock(link_with(secret).player)
    link = link_with(secret)
    if user and user.player == link.issued_by:
        raise PermissionDenied(_("Nobody uses a link that they issued themselves."))
    if why_not(link.issued_by, player, link.kind):
        raise ValidationError(
            _("Things have changed since this link was made. Ask for a new one."), code="stale_link"
        )
    if link.kind == Kind.GUARDIAN:
        if user is None:
            raise ValidationError(_("A guardian needs an account, or at least a name."), code="no_guardian")
        player.guardian = user.player
        _log(player, user.player, Action.GUARDS, player)
    elif link.kind == Kind.CLAIM:
        if user:
            _step_out_of(user.player, player)
        user = player.user = user or new_guest_login()
        player.guardian = None
        _log(player, player, Action.CLAIMED)
    else:
        user, player.recovered_at = User.objects.get(player=player), timezone.now()
        _log(player, player, Action.RECOVERED)
    player.save()
    link.used_at = timezone.now()
    link.save()
    return user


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
    _log(player, player, Action.RECOVERY_CANCELLED)


def _step_out_of(old: Player, claimed: Player) -> None:
    """Move a login off a player that has no games, with its Castles and wards."""
    if claimed.guardian == old:
        raise PermissionDenied(_("This link is for the player you look after. Open it on their phone."))
    require_not_newly_recovered(old)
    for membership in old.memberships.exclude(status=Membership.Status.LEFT):
        held = claimed.memberships.admitted().filter(castle=membership.castle)
        if held.exists():
            held.update(role=membership.role)
            membership.delete()
        else:
            claimed.memberships.filter(castle=membership.castle).delete()
            old.memberships.filter(pk=membership.pk).update(player=claimed)
    old.wards.update(guardian=claimed)
    claimed.privacy, claimed.wants_mail, old.user = old.privacy, old.wants_mail, None
    old.save()


def _unused() -> QuerySet[AccessLink]:
    return AccessLink.objects.filter(used_at=None, expires_at__gt=timezone.now())


def _lock(player: Player) -> Player:
    player.refresh_from_db(from_queryset=Player.objects.select_for_update(no_key=True))
    return player


def _log(about: Player, actor: Player, action: Action, player: Player | None = None) -> None:
    for membership in about.memberships.admitted().select_related("castle"):
        log(membership.castle, actor, action, player)
