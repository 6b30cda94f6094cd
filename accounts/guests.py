"""Guests: logins with no password, which exist only in the browser that made them."""

import secrets

from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import Player, User
from accounts.names import clean_name
from accounts.recovery_wait import require_not_newly_recovered


def create_guest_login() -> User:
    """Create a login with a random username, no password and no player. The caller attaches the player."""
    return User.objects.create_user(f"guest-{secrets.token_hex(6)}")


@transaction.atomic
def create_guest(name: str) -> User:
    """Create a guest login and its player. Anyone may. Raise ValidationError for a bad name."""
    user = create_guest_login()
    Player.objects.create(name=clean_name(name), user=user)
    return user


def is_guest(user: User) -> bool:
    """Return whether the login has no way to sign in again: no password, and no code by e-mail.

    An unconfirmed address does not count, because it may be mistyped.
    """
    return not user.has_usable_password() and not (
        settings.EMAIL_URL and EmailAddress.objects.filter(user=user, verified=True).exists()
    )


def add_password(*, user: User, username: str, password: str) -> None:
    """Give a login its first password, and a username. Only its owner may: pass the signed-in user.

    Raise PermissionDenied during the wait after a recovery. Raise ValidationError if it has a password
    already, or for a bad username or password.
    """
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
