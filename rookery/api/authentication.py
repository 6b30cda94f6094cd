"""Authentication by bearer token, beside Django's sessions."""

from django.contrib.auth import update_session_auth_hash
from django.utils.translation import gettext as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from accounts.access import get_user
from accounts.models import ApiToken, User
from accounts.tokens import find_token


class BearerTokenAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        if token := find_token(key):
            return token.user, token
        raise AuthenticationFailed(_("That token is unknown, or has been revoked."))


def keep_session_signed_in(request: Request) -> None:
    """Keep the request's session, if it uses one, valid after a change that signs out every session."""
    if not isinstance(request.successful_authenticator, BearerTokenAuthentication):
        update_session_auth_hash(request._request, get_user(request))
