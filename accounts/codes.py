"""E-mailed sign-in codes for programs. allauth keeps the pages' codes in a session, which they lack."""

from allauth.account import app_settings
from allauth.account.adapter import get_adapter
from allauth.account.utils import filter_users_by_email
from django.core.cache import cache
from django.utils.crypto import constant_time_compare

from accounts.models import User
from accounts.tokens import digest


def send_code(email: str) -> None:
    """Says nothing of whether the address is known."""
    if users := filter_users_by_email(email, is_active=True, prefer_verified=True):
        code, slot = get_adapter().generate_login_code(), digest("code", email)
        stored = {slot: (users[0].pk, _plain(code)), f"{slot}:tries": 0}
        cache.set_many(stored, app_settings.LOGIN_BY_CODE_TIMEOUT)
        get_adapter().send_mail("account/email/login_code", email, {"code": code})


def redeem_code(email: str, typed: str) -> User | None:
    slot = digest("code", email)
    try:
        tries = cache.incr(f"{slot}:tries")
    except ValueError:
        return None
    user_id, code = cache.get(slot, (None, ""))
    is_right = tries <= app_settings.LOGIN_BY_CODE_MAX_ATTEMPTS and constant_time_compare(code, _plain(typed))
    return (
        User.objects.filter(pk=user_id, is_active=True).first() if is_right and cache.delete(slot) else None
    )


def _plain(code: str) -> str:
    return "".join(filter(str.isalnum, code.upper()))
