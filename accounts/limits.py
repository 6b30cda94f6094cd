"""Rate limits beside allauth's own. Nearly all are by person, since a whole pub shares one address."""

import time
from contextlib import suppress
from typing import NamedTuple

from allauth.account.adapter import get_adapter
from django.core.cache import cache
from django.http import HttpRequest


class Limit(NamedTuple):
    name: str
    most: int
    seconds: int

    def is_reached(self, who: object) -> bool:
        return bool(cache.get(self._key(who), 0) >= self.most)

    def count(self, who: object) -> bool:
        """Says whether this one is within the limit."""
        key = self._key(who)
        if not cache.add(key, 1, self.seconds):
            # The count may have expired this very moment.
            with suppress(ValueError):
                return cache.incr(key) <= self.most
        return True

    @property
    def seconds_left(self) -> int:
        return self.seconds - int(time.time()) % self.seconds

    def _key(self, who: object) -> str:
        return f"limit:{self.name}:{who}:{int(time.time()) // self.seconds}"


CHANGES = Limit("changes", 300, 60)
JOINS = Limit("joins", 60, 3600)
UPLOADS = Limit("uploads", 60, 3600)
# By address. Right codes are not counted.
WRONG_CODES = Limit("wrong-codes", 100, 300)


def address_of(request: HttpRequest) -> str:
    return str(get_adapter().get_client_ip(request))
