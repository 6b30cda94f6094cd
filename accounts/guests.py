"""Guests: logins with no password, which live in the one browser that made them."""

import secrets

from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import Player, User
from accounts.names import clean_name
from accounts.recovery import require_not_newly_recovered


def create_guest_login() -> User:
    return User.objects.create_user(f"guest-{secrets.token_hex(6)}")


@transaction.atomic
def create_guest(name: str) -> User:
    user = create_guest_login()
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
