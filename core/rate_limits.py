import time
from contextlib import suppress
from typing import NamedTuple

from django.core.cache import cache


class RateLimit(NamedTuple):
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
