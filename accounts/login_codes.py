"""Short codes that sign someone in. They live in the cache.

E-mailed codes are here for programs: allauth keeps the pages' codes in a session, which they lack.
A device code takes a guest's account to a second browser, such as an iPhone's home-screen app.
"""

from datetime import datetime, timedelta
from textwrap import wrap
from typing import NamedTuple

from allauth.account import app_settings
from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from allauth.account.utils import filter_users_by_email
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.crypto import constant_time_compare, get_random_string
from django.utils.translation import gettext as _

from accounts.guests import is_guest
from accounts.models import User
from accounts.rate_limits import WRONG_CODES
from core.hashing import make_digest

_DEVICE_CODE_SECONDS = 600
# No vowels and no digits, so a code spells no word and has no 0 to take for an O.
_DEVICE_CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"


class DeviceCode(NamedTuple):
    code: str
    expires_at: datetime


def send_login_code(email: str) -> None:
    """Says nothing of whether the address is known."""
    if users := filter_users_by_email(email, is_active=True, prefer_verified=True):
        code, slot = get_adapter().generate_login_code(), make_digest("code", email)
        stored = {slot: (users[0].pk, _plain(code)), f"{slot}:tries": 0}
        cache.set_many(stored, app_settings.LOGIN_BY_CODE_TIMEOUT)
        get_adapter().send_mail("account/email/login_code", email, {"code": code})


def redeem_login_code(email: str, typed: str) -> User | None:
    slot = make_digest("code", email)
    try:
        tries = cache.incr(f"{slot}:tries")
    except ValueError:
        return None
    user_id, code = cache.get(slot, (None, ""))
    is_right = tries <= app_settings.LOGIN_BY_CODE_MAX_ATTEMPTS and constant_time_compare(code, _plain(typed))
    if not (is_right and cache.delete(slot)):
        return None
    # The code shows that the address is theirs, as it does on the pages.
    for address in EmailAddress.objects.filter(user=user_id, email=email, verified=False):
        address.set_verified()
    return User.objects.filter(pk=user_id, is_active=True).first()


def issue_device_code(*, user: User) -> DeviceCode:
    """Make a single-use code that signs a guest in on another device. It replaces their last one.

    Raises ValidationError for anyone else, whose API token must not get round their password.
    """
    if not is_guest(user):
        raise ValidationError(_("You have a way to sign in. Use it on the other device."), code="has_way_in")
    code = get_random_string(9, _DEVICE_CODE_LETTERS)
    slot, latest = make_digest("device-code", code), f"device-code-of:{user.pk}"
    if earlier := cache.get(latest):
        cache.delete(earlier)
    cache.set_many({slot: (user.pk, user.get_session_auth_hash()), latest: slot}, _DEVICE_CODE_SECONDS)
    return DeviceCode("-".join(wrap(code, 3)), timezone.now() + timedelta(seconds=_DEVICE_CODE_SECONDS))


def redeem_device_code(typed: str, *, address: str) -> User:
    """Use the code up and return its login. A wrong one raises ValidationError, and counts against `address`.

    What signs out every session, such as cancelling a recovery, ends the code too.
    """
    slot = make_digest("device-code", _plain(typed))
    user_id, session_hash = cache.get(slot, (None, ""))
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user and constant_time_compare(session_hash, user.get_session_auth_hash()) and cache.delete(slot):
        return user
    WRONG_CODES.count(address)
    raise ValidationError(_("That code is wrong, used or too old."), code="not_signed_in")


def _plain(code: str) -> str:
    return "".join(filter(str.isalnum, code.upper()))
