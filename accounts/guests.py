"""Guests: logins with no password, which live in the one browser that made them."""

import secrets
from datetime import timedelta

from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils.timesince import timeuntil
from django.utils.translation import gettext as _

from accounts.models import RECOVERY_ON_TRIAL, Player, User
from accounts.names import clean_name


def new_guest_login() -> User:
    return User.objects.create_user(f"guest-{secrets.token_hex(6)}")


@transaction.atomic
def new_guest(name: str) -> User:
    user = new_guest_login()
    Player.objects.create(name=clean_name(name), user=user)
    return user


def is_guest(user: User) -> bool:
    """Whether they have no way to sign in again. An unconfirmed address is none: it may be mistyped."""
    return not user.has_usable_password() and not (
        settings.EMAIL_URL and EmailAddress.objects.filter(user=user, verified=True).exists()
    )


def add_password(*, user: User, username: str, password: str) -> None:
    if user.has_usable_password():
        raise ValidationError(_("You have a password already."), code="has_password")
    require_not_newly_recovered(user.player)
    username = username.lower()
    if username != user.username:
        get_adapter().clean_username(username)
    get_adapter().clean_password(password, user)
    user.username = username
    user.set_password(password)
    user.save()


def require_not_newly_recovered(player: Player) -> None:
    """Whoever used the link must neither uncover a hidden rating, nor lock the old phone out."""
    if wait := recovery_wait(player):
        raise PermissionDenied(
            _("This has to wait until 7 days after your recovery link was used. That is in about %(wait)s.")
            % {"wait": wait}
        )


def recovery_wait(player: Player) -> str:
    """Return how long the limits after a recovery still last, in words, or "" if there are none.

    It is a span and not a date, because a login has no time zone.
    """
    if not (player.recovered_at and player.is_newly_recovered):
        return ""
    # `timeuntil` rounds down, and would say "0 minutes" at the end.
    return timeuntil(player.recovered_at + RECOVERY_ON_TRIAL + timedelta(minutes=1))
