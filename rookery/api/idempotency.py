"""The Idempotency-Key header, which makes a change safe to send again."""

import json
from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import get_user
from accounts.models import AnsweredRequest
from core.hashing import make_digest
from rookery.api.errors import Refusal

LONGEST_KEY = 255


def handle_once(key: str, handler: Callable[..., Response], request: Request, **kwargs: Any) -> Response:
    """Return the handler's reply, or the stored reply if this user has sent this key before.

    The change and its reply are stored in one transaction. If the handler raises, neither is stored, and the
    key can be used again. Raise Refusal if the key is too long, or was used for a different request.
    """
    if len(key) > LONGEST_KEY:
        raise Refusal(400, "bad_key", _("An Idempotency-Key can have at most %d characters.") % LONGEST_KEY)
    fingerprint = make_digest(request.method, request.path, json.dumps(request.data, sort_keys=True))
    with transaction.atomic():
        answer, is_new = AnsweredRequest.objects.get_or_create(
            user=get_user(request), key=key, defaults={"fingerprint": fingerprint}
        )
        if is_new:
            response = handler(request, **kwargs)
            answer.status, answer.body = response.status_code, json.dumps(response.data)
            answer.save()
            return response
    if answer.fingerprint != fingerprint:
        raise Refusal(422, "key_reused", _("That Idempotency-Key was used for a different request."))
    return Response(json.loads(answer.body), answer.status, headers={"Idempotent-Replayed": "true"})
