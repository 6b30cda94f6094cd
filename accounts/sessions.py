"""Sessions under a digest of their key, so that a copy of the database signs nobody in."""

from datetime import timedelta
from typing import Any

from django.contrib.sessions.backends import db
from django.core.exceptions import ObjectDoesNotExist
from django.utils import timezone

from accounts.tokens import digest

# When this device got in, where it could otherwise pass for one that was there before a recovery.
# Stored sessions have it under this name.
SIGNED_IN_AT = "recovered_at"
_RENEWED_AFTER = timedelta(days=1)


def stored_key(session_key: str | None) -> str:
    return digest(session_key)[:40]


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Any:
        now = timezone.now()
        try:
            row = self.model.objects.get(pk=stored_key(self.session_key), expire_date__gt=now)
        except ObjectDoesNotExist:
            self._session_key = None
            return None
        # A guest has nothing but the session, so it runs from its last use. Saving renews the cookie too.
        if row.expire_date < now + timedelta(seconds=self.get_session_cookie_age()) - _RENEWED_AFTER:
            self.modified = True
        return row

    def create_model_instance(self, data: dict[str, Any]) -> Any:
        session = super().create_model_instance(data)
        session.session_key = stored_key(session.session_key)
        return session

    def exists(self, session_key: str) -> bool:
        return super().exists(stored_key(session_key))

    def delete(self, session_key: str | None = None) -> None:
        if session_key := session_key or self.session_key:
            super().delete(stored_key(session_key))
