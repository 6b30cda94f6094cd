"""The changes that only the host can make. `accounts/host.py` has the permission check."""

from django.db import transaction
from django.db.models import QuerySet

from accounts.host import get_login, make_password_reset_path, require_host
from accounts.models import Player, User
from castles.audit_log import Action, log_action
from castles.founding import adopt_castles_without_organizer
from castles.models import Castle, Installation


@transaction.atomic
def make_host(user: User) -> None:
    """Make this login the host, and the organizer of Castles that have none. The caller checks permission."""
    user.is_superuser = True
    user.save(update_fields=["is_superuser"])
    adopt_castles_without_organizer(host=user.player)


def issue_reset_link(*, actor: Player, player_id: int) -> tuple[User, str]:
    """Return the player's login and the path of a link that resets its password.

    Raise PermissionDenied unless the actor is the host, and Http404 if the player has no login.
    """
    user = get_login(actor, player_id)
    log_action(None, actor, Action.RESET_LINK, user.player)
    return user, make_password_reset_path(user)


def search_castles(host: Player, search: str = "") -> QuerySet[Castle]:
    """Return the Castles whose name matches, suspended ones first. Only the host may ask.

    Show only their names: being the host gives no access to what is inside a Castle.
    """
    require_host(host)
    return Castle.objects.filter(name__icontains=search.replace("\0", "").strip()).order_by(
        "-is_suspended", "name", "pk"
    )


@transaction.atomic
def set_who_may_found(*, actor: Player, anyone: bool) -> None:
    """Let anyone found a Castle, or only the logins with `may_found`.

    Raise PermissionDenied unless the actor is the host.
    """
    require_host(actor)
    Installation(pk=1, anyone_may_found=anyone).save()
    log_action(None, actor, Action.FOUNDING)


@transaction.atomic
def set_may_found(*, actor: Player, player_id: int, may: bool) -> None:
    """Give or withdraw one login's permission to found Castles.

    Raise PermissionDenied unless the actor is the host, and Http404 if the player has no login.
    """
    user = get_login(actor, player_id)
    user.may_found = may
    user.save(update_fields=["may_found"])
    log_action(None, actor, Action.MAY_FOUND if may else Action.MAY_NOT_FOUND, user.player)
