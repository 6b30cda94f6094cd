"""The host's acts that touch Castles or their log."""

from django.db import transaction
from django.db.models import QuerySet

from accounts.host import get_login, make_password_reset_path, require_host
from accounts.models import Player, User
from castles.audit_log import Action, log_action
from castles.founding import adopt_castles_without_organizer
from castles.models import Castle, Installation


@transaction.atomic
def make_host(user: User) -> None:
    user.is_superuser = True
    user.save(update_fields=["is_superuser"])
    adopt_castles_without_organizer(host=user.player)


def issue_reset_link(*, actor: Player, player_id: int) -> tuple[User, str]:
    user = get_login(actor, player_id)
    log_action(None, actor, Action.RESET_LINK, user.player)
    return user, make_password_reset_path(user)


def search_castles(host: Player, search: str = "") -> QuerySet[Castle]:
    """Their names, and no more: being the host opens no Castle."""
    require_host(host)
    return Castle.objects.filter(name__icontains=search.replace("\0", "").strip()).order_by(
        "-is_suspended", "name", "pk"
    )


@transaction.atomic
def set_who_may_found(*, actor: Player, anyone: bool) -> None:
    require_host(actor)
    Installation(pk=1, anyone_may_found=anyone).save()
    log_action(None, actor, Action.FOUNDING)


@transaction.atomic
def set_may_found(*, actor: Player, player_id: int, may: bool) -> None:
    user = get_login(actor, player_id)
    user.may_found = may
    user.save(update_fields=["may_found"])
    log_action(None, actor, Action.MAY_FOUND if may else Action.MAY_NOT_FOUND, user.player)
