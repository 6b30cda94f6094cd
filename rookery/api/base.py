"""What every endpoint shares: the actor, input, paging and idempotency keys."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from django.db import transaction
from django.utils.translation import gettext as _
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

from accounts.access import get_actor, get_user, get_viewer
from accounts.models import AnsweredRequest, Player
from core.hashing import make_digest
from rookery.api.errors import Refusal

Handler = TypeVar("Handler", bound=Callable[..., Any])

LONGEST_KEY = 255


class Endpoint(GenericAPIView[Any]):
    # Off where the reply is a secret, which must not be stored.
    keeps_answers = True

    @property
    def actor(self) -> Player:
        return get_actor(self.request)

    @property
    def viewer(self) -> Player | None:
        return get_viewer(self.request)

    def sent(self, shape: type[BaseSerializer[Any]], data: Any = None) -> dict[str, Any]:
        serializer = shape(data=self.request.data if data is None else data, context={"viewer": self.viewer})
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    def reply(self, shape: type[BaseSerializer[Any]], item: Any, status: int = 200) -> Response:
        return Response(shape(item, context={"request": self.request}).data, status)

    def paged(
        self, shape: type[BaseSerializer[Any]], items: Any, prepare: Callable[[Any], Any] = list
    ) -> Response:
        """`prepare` turns one page of items into what `shape` reads, in a fixed number of queries."""
        page = prepare(self.paginate_queryset(items))
        return self.get_paginated_response(shape(page, many=True, context={"request": self.request}).data)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        method, key = (request.method or "").lower(), request.headers.get("Idempotency-Key")
        if key and self.keeps_answers and request.method not in SAFE_METHODS and hasattr(self, method):
            setattr(self, method, partial(_once, key, getattr(self, method)))


def _once(key: str, handler: Callable[..., Response], request: Request, **kwargs: Any) -> Response:
    """The change and its reply are stored together. A refusal stores neither, so the key is free again."""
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
