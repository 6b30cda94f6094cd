"""E-mailed sign-in codes for the API. They are stored in the cache.

The pages use allauth's codes, which need a session. An API client has none.
"""

from allauth.account import app_settings
from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from allauth.account.utils import filter_users_by_email
from django.core.cache import cache
from django.utils.crypto import constant_time_compare

from accounts.models import User
from core.hashing import make_digest
from core.typed_codes import normalize_code


def send_login_code(email: str) -> None:
    """Mail a sign-in code to the address, if a login has it. Anyone may ask.

    An unknown address raises nothing, so that nobody can find out which addresses are registered.
    """
    if users := filter_users_by_email(email, is_active=True, prefer_verified=True):
        code, cache_key = get_adapter().generate_login_code(), make_digest("code", email)
        entries = {cache_key: (users[0].pk, normalize_code(code)), f"{cache_key}:tries": 0}
        cache.set_many(entries, app_settings.LOGIN_BY_CODE_TIMEOUT)
        get_adapter().send_mail("account/email/login_code", email, {"code": code})


def redeem_login_code(email: str, typed: str) -> User | None:
    """Use up the code and return its login. Return None if it is wrong, expired or tried too often."""
    cache_key = make_digest("code", email)
    try:
        tries = cache.incr(f"{cache_key}:tries")
    except ValueError:
        return None
    user_id, code = cache.get(cache_key, (None, ""))
    is_correct = tries <= app_settings.LOGIN_BY_CODE_MAX_ATTEMPTS and constant_time_compare(
        code, normalize_code(typed)
    )
    if not (is_correct and cache.delete(cache_key)):
        return None
    # Receiving the code proves that they own the address. allauth's pages confirm it too.
    for address in EmailAddress.objects.filter(user=user_id, email=email, verified=False):
        address.set_verified()
    return User.objects.filter(pk=user_id, is_active=True).first()
