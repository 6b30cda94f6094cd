"""API tokens. Only a digest is stored, so a token is shown once."""

import secrets
from hashlib import sha256

from django.shortcuts import get_object_or_404

from accounts.models import ApiToken, User
from accounts.names import clean_name


def digest(*parts: object) -> str:
    return sha256("\0".join(map(str, parts)).encode(errors="backslashreplace")).hexdigest()


def issue_token(*, user: User, name: str) -> tuple[ApiToken, str]:
    secret = f"rk_{secrets.token_urlsafe(32)}"
    return ApiToken.objects.create(user=user, name=clean_name(name), digest=digest(secret)), secret


def revoke_token(*, user: User, token_id: int) -> None:
    get_object_or_404(user.tokens, pk=token_id).delete()


def revoke_all_tokens(*, user: User) -> None:
    """For a password that replaces another. Whoever knew the old one could have made a token with it."""
    user.tokens.all().delete()


def token_with(secret: str) -> ApiToken | None:
    try:
        return ApiToken.objects.select_related("user__player").get(
            digest=digest(secret), user__is_active=True
        )
    except ApiToken.DoesNotExist:
        return None
