"""Using a claim, guardian or recovery link. `castles/access_links.py` issues them."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.guests import create_guest, create_guest_login
from accounts.models import Player, Privacy, User, pick_stricter_privacy
from accounts.recovery import require_not_newly_recovered
from castles import access_links
from castles.access_links import find_link_obstacle, get_link
from castles.audit_log import Action, log_in_player_castles
from castles.locks import lock_players_and_castles
from castles.models import AccessLink, Notice
from castles.notices import notify_readers
from games.models import PLAYED, Game
from games.reasons import StandardReason
from games.terms import Result
from people.duplicate_games import correct_or_ask, find_duplicates_before_merge
from people.merge_rows import combine_players
from ratings import pending_changes, starting_levels

Kind = AccessLink.Kind


@transaction.atomic
def redeem_link(*, secret: str, user: User | None) -> User:
    """Return the login that now holds the player, or looks after them. Without one, a claim makes a guest's.

    Raises Http404 for a spent link, PermissionDenied for its issuer, and ValidationError for a stale one.
    """
    holder = user.player if user else None
    lock_players_and_castles(get_link(secret).player, *filter(None, [holder]))
    link = get_link(secret)
    player = link.player
    if holder == link.issued_by:
        raise PermissionDenied(_("Nobody uses a link that they issued themselves."))
    if find_link_obstacle(link.issued_by, player, link.kind) or (holder and holder.gone):
        raise ValidationError(
            _("Things have changed since this link was made. Ask for a new one."), code="stale_link"
        )
    link.used_at = timezone.now()
    if link.kind == Kind.RECOVERY:
        user, player.recovered_at = User.objects.get(player=player), link.used_at
        player.save()
        log_in_player_castles(player, player, Action.RECOVERED)
    elif link.kind == Kind.CLAIM:
        user = _claim(link, user)
    elif user is None:
        raise ValidationError(_("A guardian needs an account, or at least a name."), code="no_guardian")
    else:
        _become_guardian(link, user.player)
    link.save()
    return user


def _become_guardian(link: AccessLink, guardian: Player) -> None:
    ward, before = link.player, link.player.guardian
    if before == guardian:
        return
    _hand_over(link, "replaced")
    if before and before != link.issued_by:
        link.replaced, ward.recovered_at = before, link.used_at
    ward.guardian = guardian
    ward.save()
    log_in_player_castles(ward, guardian, Action.GUARDS, ward)


def _claim(link: AccessLink, user: User | None) -> User:
    claimed = link.player
    if user and claimed.guardian == user.player:
        raise PermissionDenied(_("This link is for the player you look after. Open it on their phone."))
    _hand_over(link, "handed_over")
    claimed.guardian = None
    claimed.save()
    if user:
        _move_login(user, claimed)
    else:
        user = claimed.user = create_guest_login()
        claimed.save()
    log_in_player_castles(claimed, claimed, Action.CLAIMED)
    return user


def _hand_over(link: AccessLink, outcome: str) -> None:
    """Tell the guardian who loses the player, and see that the change makes no rating more visible."""
    player = link.player
    if player.guardian:
        notify_readers([player.guardian], Notice.Kind.GUARDIAN, outcome, player=player)
    elif player.privacy == Privacy.ONLY_ME:
        # A guardian who has gone chose it, so an organizer's link opens it only after a while.
        player.recovered_at = link.used_at
    else:
        player.privacy = pick_stricter_privacy(player.privacy, Privacy.CASTLES)


def _move_login(user: User, claimed: Player) -> None:
    """The login's own player is merged into the claimed one, for good."""
    own = user.player
    require_not_newly_recovered(own)
    if Game.objects.between(own, claimed).filter(status__in=PLAYED).exists():
        message = _("Your account has games of its own against this player, so you are two people.")
        raise ValidationError(message, code="has_games")
    doubles = find_duplicates_before_merge(claimed, own)
    _ask_before_changing_levels(own, claimed)
    combine_players(kept=claimed, duplicate=own)
    own.user = None
    own.save()
    claimed.user, claimed.wants_mail = user, own.wants_mail
    claimed.save()
    for game in doubles:
        game.refresh_from_db()
        correct_or_ask(claimed, game, Result.VOID, StandardReason.MAYBE_BOTH_NAMES)


def _ask_before_changing_levels(own: Player, claimed: Player) -> None:
    """A level under games that are rated already takes an organizer, so it becomes a request."""
    for level in own.levels.exclude(discipline__in=claimed.levels.values("discipline")):
        if starting_levels.has_played(claimed, level.discipline):
            asked = {"rating": level.rating, "rank": level.rank, "source": level.source}
            own.level_requests.get_or_create(discipline=level.discipline, is_reset=False, defaults=asked)
            pending_changes.queue_levels(level.discipline, {own.pk: None})
            level.delete()


@transaction.atomic
def redeem_link_as_guest(*, secret: str, user: User | None, name: str = "") -> User:
    """`name` makes a guest's account for a guardian who has none."""
    kind = access_links.get_link(secret).kind
    if kind == AccessLink.Kind.GUARDIAN and user is None and name:
        user = create_guest(name)
    return redeem_link(secret=secret, user=user)
