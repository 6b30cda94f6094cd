"""Short codes that sign a guest in on a second browser, such as an iPhone's home-screen app.

They are stored in the cache.
"""

from datetime import datetime, timedelta
from textwrap import wrap
from typing import NamedTuple

from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.crypto import constant_time_compare, get_random_string
from django.utils.translation import gettext as _

from accounts.guests import is_guest
from accounts.models import User
from accounts.rate_limits import WRONG_CODES
from core.hashing import make_digest
from core.typed_codes import normalize_code

_LIFETIME_SECONDS = 600
# No vowels and no digits, so a code spells no word and has no 0 to mistake for an O.
_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"


class DeviceCode(NamedTuple):
    code: str
    expires_at: datetime


def issue_device_code(*, user: User) -> DeviceCode:
    """Return a single-use code that signs a guest in on another device. It replaces their previous one.

    Raise ValidationError unless the user is a guest. Otherwise an API token would be enough to get a session
    without the password.
    """
    if not is_guest(user):
        raise ValidationError(_("You have a way to sign in. Use it on the other device."), code="has_way_in")
    code = get_random_string(9, _LETTERS)
    cache_key, latest_key = make_digest("device-code", code), f"device-code-of:{user.pk}"
    if earlier_key := cache.get(latest_key):
        cache.delete(earlier_key)
    cache.set_many(
        {cache_key: (user.pk, user.get_session_auth_hash()), latest_key: cache_key}, _LIFETIME_SECONDS
    )
    return DeviceCode("-".join(wrap(code, 3)), timezone.now() + timedelta(seconds=_LIFETIME_SECONDS))


def redeem_device_code(typed: str, *, address: str) -> User:
    """Use up the code and return its login. Anyone who has the code may.

    Raise ValidationError for a wrong code, and count it against the IP `address`. Anything that signs out all
    of a login's sessions, such as cancelling a recovery, also invalidates its code.
    """
    cache_key = make_digest("device-code", normalize_code(typed))
    user_id, session_hash = cache.get(cache_key, (None, ""))
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user and constant_time_compare(session_hash, user.get_session_auth_hash()) and cache.delete(cache_key):
        return user
    WRONG_CODES.count(address)
    raise ValidationError(_("That code is wrong, used or too old."), code="not_signed_in")
