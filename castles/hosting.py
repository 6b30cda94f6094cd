"""The host's acts that touch Castles or their log."""

from django.db import transaction
from django.db.models import QuerySet

from accounts.hosting import login_for, password_reset_path, require_host
from accounts.models import Player, User
from castles.audit import Action, log
from castles.founding import adopt_unrun_castles
from castles.models import Castle, Installation


@transaction.atomic
def make_host(user: User) -> None:
    user.is_superuser = True
    user.save(update_fields=["is_superuser"])
    adopt_unrun_castles(host=user.player)


def issue_reset_link(*, actor: Player, player_id: int) -> tuple[User, str]:
    user = login_for(actor, player_id)
    log(None, actor, Action.RESET_LINK, user.player)
    return user, password_reset_path(user)


def castles_for(host: Player, search: str = "") -> QuerySet[Castle]:
    """Their names, and no more: being the host opens no Castle."""
    require_host(host)
    return Castle.objects.filter(name__icontains=search.replace("\0", "").strip()).order_by(
        "-is_suspended", "name", "pk"
    )


@transaction.atomic
def set_who_may_found(*, actor: Player, anyone: bool) -> None:
    require_host(actor)
    Installation(pk=1, anyone_may_found=anyone).save()
    log(None, actor, Action.FOUNDING)


@transaction.atomic
def set_may_found(*, actor: Player, player_id: int, may: bool) -> None:
    user = login_for(actor, player_id)
    user.may_found = may
    user.save(update_fields=["may_found"])
    log(None, actor, Action.MAY_FOUND if may else Action.MAY_NOT_FOUND, user.player)
