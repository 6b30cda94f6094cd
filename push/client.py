"""One request to a push service (RFC 8030), encrypted and signed by `webpush`. It touches no database."""

import time
from datetime import datetime
from email.utils import parseaddr
from types import SimpleNamespace
from typing import Any, NamedTuple

import httpx
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat
from django.conf import settings
from django.core.cache import cache
from django.utils import timezone
from django.utils.http import parse_http_date_safe
from webpush import WebPush
from webpush.types import WebPushSubscription
from webpush.vapid import VAPID

from push.keys import derive_private_key
from push.messages import Message
from push.models import Subscription

TIMEOUT_SECONDS = 10
_LONGEST_REPLY = 1000
# Apple asks for a new signature at most once an hour. Each is valid for 12.
_SIGNATURE_KEPT_SECONDS = 2 * 3600


class Reply(NamedTuple):
    # None if the service could not be reached, or did not answer in time.
    status: int | None
    # For the log. It never has the endpoint, which is a secret.
    detail: str
    retry_after: int | None = None


class _ReusedSignatures(VAPID):  # type: ignore[misc]
    """The library signs each message anew, and leaves a port out of the origin that RFC 8292 asks for."""

    def get_authorization_header(self, endpoint: Any, subscriber: str, expiration: int) -> str:
        host = endpoint.host if endpoint.port == 443 else f"{endpoint.host}:{endpoint.port}"
        origin: Any = SimpleNamespace(scheme=endpoint.scheme, host=host)
        sign, key = super().get_authorization_header, self.get_application_server_key(self.public_key)
        return str(
            cache.get_or_set(
                f"vapid:{key}:{host}", lambda: sign(origin, subscriber, expiration), _SIGNATURE_KEPT_SECONDS
            )
        )


class PushClient:
    """Keeps connections open between sends. Several threads may send at once."""

    def __init__(self) -> None:
        key = derive_private_key()
        private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        public = key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
        self._webpush = WebPush(private, public, subscriber=parseaddr(settings.DEFAULT_FROM_EMAIL)[1])
        self._webpush.vapid = _ReusedSignatures(private, public)
        self._http = httpx.Client(
            headers={"User-Agent": settings.USER_AGENT}, timeout=TIMEOUT_SECONDS, follow_redirects=False
        )

    def close(self) -> None:
        self._http.close()

    def send(self, subscription: Subscription, message: Message, expires_at: datetime) -> Reply:
        """Send the message. The caller has checked the endpoint with `find_service`."""
        keys = {"p256dh": subscription.p256dh, "auth": subscription.auth}
        target = WebPushSubscription.model_validate({"endpoint": subscription.endpoint, "keys": keys})
        sealed = self._webpush.get(message.encode(), target)
        headers = {
            "Authorization": sealed.headers["authorization"],
            "Content-Encoding": sealed.headers["content-encoding"],
            "Content-Type": "application/octet-stream",
            # The service keeps the message only for what is left of its life.
            "TTL": str(max(int((expires_at - timezone.now()).total_seconds()), 0)),
            # A sleeping phone is woken only for an urgent message.
            "Urgency": "high" if message.is_urgent else "normal",
        }
        try:
            with self._http.stream(
                "POST", subscription.endpoint, content=sealed.encrypted, headers=headers
            ) as response:
                retry_after = _parse_retry_after(response.headers.get("Retry-After", ""))
                return Reply(response.status_code, _read_start(response), retry_after)
        except httpx.HTTPError as error:
            return Reply(None, type(error).__name__)


def _read_start(response: httpx.Response) -> str:
    """Return the start of the body, where a service gives its reason. A long or slow body is cut off."""
    body, deadline = b"", time.monotonic() + TIMEOUT_SECONDS
    for chunk in response.iter_raw():
        body += chunk
        if len(body) > _LONGEST_REPLY or time.monotonic() > deadline:
            break
    return body[:_LONGEST_REPLY].decode(errors="replace")


def _parse_retry_after(value: str) -> int | None:
    """Return the seconds that the header asks for, as a number or as a date."""
    if value.isdecimal() and len(value) < 10:
        return int(value)
    moment = parse_http_date_safe(value)
    return None if moment is None else moment - int(time.time())
