"""Sessions under a digest of their key, so that a copy of the database signs nobody in."""

from datetime import datetime, timedelta
from typing import Any

from django.contrib.sessions.backends import db
from django.core.exceptions import ObjectDoesNotExist
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import ApiToken
from core.hashing import make_digest

# When this device got in, where it could otherwise pass for one that was there before a recovery.
# Stored sessions have it under this name.
SIGNED_IN_AT = "recovered_at"
_RENEWED_AFTER = timedelta(days=1)


def hash_session_key(session_key: str | None) -> str:
    return make_digest(session_key)[:40]


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Any:
        now = timezone.now()
        try:
            row = self.model.objects.get(pk=hash_session_key(self.session_key), expire_date__gt=now)
        except ObjectDoesNotExist:
            self._session_key = None
            return None
        # A guest has nothing but the session, so it runs from its last use. Saving renews the cookie too.
        if row.expire_date < now + timedelta(seconds=self.get_session_cookie_age()) - _RENEWED_AFTER:
            self.modified = True
        return row

    def create_model_instance(self, data: dict[str, Any]) -> Any:
        session = super().create_model_instance(data)
        session.session_key = hash_session_key(session.session_key)
        return session

    def exists(self, session_key: str) -> bool:
        return super().exists(hash_session_key(session_key))

    def delete(self, session_key: str | None = None) -> None:
        if session_key := session_key or self.session_key:
            super().delete(hash_session_key(session_key))


def get_signed_in_at(request: HttpRequest) -> datetime | None:
    """When this device got in, where that could have been through a recovery link."""
    token = getattr(request, "auth", None)
    if isinstance(token, ApiToken):
        return token.created_at
    noted = request.session.get(SIGNED_IN_AT)
    return datetime.fromisoformat(noted) if noted else None
