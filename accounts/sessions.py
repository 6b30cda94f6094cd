"""Sessions under a digest of their key, so that a copy of the database signs nobody in."""

from typing import Any

from django.contrib.sessions.backends import db
from django.core.exceptions import ObjectDoesNotExist
from django.utils import timezone

from accounts.tokens import digest


def stored_key(session_key: str | None) -> str:
    return digest(session_key)[:40]


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Any:
        try:
            return self.model.objects.get(pk=stored_key(self.session_key), expire_date__gt=timezone.now())
        except ObjectDoesNotExist:
            self._session_key = None
            return None

    def create_model_instance(self, data: dict[str, Any]) -> Any:
        session = super().create_model_instance(data)
        session.session_key = stored_key(session.session_key)
        return session

    def exists(self, session_key: str) -> bool:
        return super().exists(stored_key(session_key))

    def delete(self, session_key: str | None = None) -> None:
        if session_key := session_key or self.session_key:
            super().delete(stored_key(session_key))
