"""The host's acts that touch Castles or their log."""

from django.db import transaction
from django.shortcuts import get_object_or_404

from accounts.hosting import logins_for, password_reset_path
from accounts.models import Player, User
from castles.audit import Action, log
from castles.founding import adopt_unrun_castles


@transaction.atomic
def make_host(user: User) -> None:
    user.is_superuser = True
    user.save(update_fields=["is_superuser"])
    adopt_unrun_castles(host=user.player)


def issue_reset_link(*, actor: Player, player_id: int) -> tuple[User, str]:
    user = get_object_or_404(logins_for(actor), player=player_id)
    log(None, actor, Action.RESET_LINK, user.player)
    return user, password_reset_path(user)
