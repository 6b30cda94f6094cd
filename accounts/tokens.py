"""API tokens. Only a digest is stored, so a token is shown once."""

import secrets

from django.shortcuts import get_object_or_404

from accounts.models import ApiToken, User
from accounts.names import clean_name
from core.hashing import make_digest


def issue_token(*, user: User, name: str) -> tuple[ApiToken, str]:
    """Create a token for the signed-in user, and return it with its secret.

    Raise ValidationError for a bad name.
    """
    secret = f"rk_{secrets.token_urlsafe(32)}"
    return ApiToken.objects.create(user=user, name=clean_name(name), digest=make_digest(secret)), secret


def revoke_token(*, user: User, token_id: int) -> None:
    """Delete one of the user's own tokens. Raise Http404 for any other id."""
    get_object_or_404(user.tokens, pk=token_id).delete()


def revoke_all_tokens(*, user: User) -> None:
    """Delete the user's tokens when their password is replaced: whoever knew it could have made one."""
    user.tokens.all().delete()


def find_token(secret: str) -> ApiToken | None:
    """Return the token with this secret, or None if there is none or its login is inactive."""
    try:
        return ApiToken.objects.select_related("user__player").get(
            digest=make_digest(secret), user__is_active=True
        )
    except ApiToken.DoesNotExist:
        return None
