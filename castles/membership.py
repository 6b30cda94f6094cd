"""Who belongs to a Castle. Each function is one change, with its permission check."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from accounts.names import clean_name, normalize_for_search
from castles.access import get_members, get_removed_without_login, require_open, require_organizer
from castles.audit_log import Action, log_action
from castles.locks import lock_castle, lock_player
from castles.models import Castle, Invitation, Membership, Notice
from castles.notices import notify_player

Status, Role = Membership.Status, Membership.Role


@transaction.atomic
def ask_to_join(*, actor: Player, invitation: Invitation, player: Player | None = None) -> Membership:
    """For the actor, or for a player that they look after."""
    player = player or actor
    if not actor.acts_for(player):
        raise PermissionDenied(_("People join by their own act, or their guardian's."))
    lock_castle(invitation.castle)
    lock_player(player)
    membership, _created = Membership.objects.get_or_create(
        castle=invitation.castle, player=player, defaults={"status": Status.LEFT}
    )
    if membership.status == Status.LEFT:
        require_open(invitation.castle)
        membership.status = Status.ASKED
        membership.save()
        log_action(invitation.castle, player, Action.ASKED)
    return membership


@transaction.atomic
def admit_member(*, actor: Player, membership: Membership) -> None:
    _lock(membership)
    require_organizer(actor, membership.castle)
    if membership.status == Status.LEFT:
        raise ValidationError(_("They are no longer asking to join."), code="not_asking")
    if membership.status == Status.ASKED:
        require_open(membership.castle)
        membership.status, membership.joined_at, membership.left_at = Status.ADMITTED, timezone.now(), None
        membership.save()
        log_action(membership.castle, actor, Action.ADMITTED, membership.player)
        _notify(actor, membership, "admitted")


@transaction.atomic
def end_membership(*, actor: Player, membership: Membership) -> None:
    """Leave, remove a member, or turn an applicant away. Their games stay."""
    _lock(membership)
    if not actor.acts_for(membership.player):
        require_organizer(actor, membership.castle)
    if membership.status == Status.LEFT:
        return
    successors = (
        membership.castle.memberships.admitted().filter(player__user__isnull=False).exclude(pk=membership.pk)
    )
    if not membership.castle.is_closed or successors.exists():
        _keep_an_organizer(membership)
    was_admitted = membership.status == Status.ADMITTED
    _notify(actor, membership, "removed" if was_admitted else "turned_away")
    if was_admitted:
        membership.left_at = timezone.now()
    membership.status, membership.role = Status.LEFT, Role.MEMBER
    membership.save()
    if actor == membership.player:
        log_action(membership.castle, actor, Action.LEFT)
    else:
        is_removal = was_admitted or actor.acts_for(membership.player)
        log_action(
            membership.castle, actor, Action.REMOVED if is_removal else Action.TURNED_AWAY, membership.player
        )


@transaction.atomic
def set_role(*, actor: Player, membership: Membership, role: str) -> None:
    _lock(membership)
    require_organizer(actor, membership.castle)
    if membership.role == role:
        return
    if membership.status != Status.ADMITTED or not membership.player.has_login:
        raise ValidationError(_("Only an admitted member with a login can organize."), code="cannot_organize")
    _keep_an_organizer(membership)
    membership.role = role
    membership.save()
    log_action(
        membership.castle,
        actor,
        Action.PROMOTED if membership.is_organizer else Action.DEMOTED,
        membership.player,
    )
    _notify(actor, membership, "promoted" if membership.is_organizer else "demoted")


def set_junior(*, actor: Player, membership: Membership, is_junior: bool) -> None:
    require_organizer(actor, membership.castle)
    membership.is_junior = is_junior
    membership.save(update_fields=["is_junior"])


@transaction.atomic
def add_player(*, actor: Player, castle: Castle, name: str) -> Membership:
    """Add someone who has no login. One of that name who was removed comes back, with their games."""
    lock_castle(castle)
    require_organizer(actor, castle)
    require_open(castle)
    name = _unused_name(castle, name)
    if back := find_removed_namesake(castle, name):
        back.status, back.left_at = Status.ADMITTED, None
        back.save()
        log_action(castle, actor, Action.ADMITTED, back.player)
        return back
    player = Player.objects.create(name=name)
    log_action(castle, actor, Action.ADDED, player)
    return Membership.objects.create(
        castle=castle, player=player, status=Status.ADMITTED, joined_at=timezone.now()
    )


def find_removed_namesake(castle: Castle, name: str) -> Membership | None:
    """Return the membership that `add_player` would bring back under this name."""
    removed = get_removed_without_login(castle).filter(player__search_name=normalize_for_search(name))
    return next((each for each in removed if each.player.name.casefold() == name.casefold()), None)


@transaction.atomic
def rename_player(*, actor: Player, membership: Membership, name: str) -> None:
    _lock(membership)
    require_organizer(actor, membership.castle)
    player = membership.player
    if player.has_voice:
        raise PermissionDenied(_("A player with a login or a guardian chooses their own name."))
    if player.name != name:
        player.name = _unused_name(membership.castle, name, apart_from=player)
        player.save()
        log_action(membership.castle, actor, Action.RENAMED, player)


def _lock(membership: Membership) -> None:
    lock_castle(membership.castle)
    try:
        membership.refresh_from_db()
    except Membership.DoesNotExist:
        raise ValidationError(_("That player has just been merged."), code="player_gone") from None


def _notify(actor: Player, membership: Membership, outcome: str) -> None:
    notify_player(
        membership.player, Notice.Kind.MEMBERSHIP, outcome, apart_from=actor, castle=membership.castle
    )


def _keep_an_organizer(leaving: Membership) -> None:
    if leaving.is_organizer and leaving.castle.memberships.organizers().count() == 1:
        raise ValidationError(
            _("%(castle)s needs an organizer. Promote someone else first. If nobody can, close or delete it.")
            % {"castle": leaving.castle},
            code="last_organizer",
        )


def _unused_name(castle: Castle, typed: str, apart_from: Player | None = None) -> str:
    name = clean_name(typed)
    if any(p.name.casefold() == name.casefold() and p != apart_from for p in get_members(castle, name)):
        raise ValidationError(
            _("%(name)s is a member already. If this is someone else, add an initial or a nickname.")
            % {"name": name},
            code="name_taken",
        )
    return name
