import time
from contextlib import suppress
from typing import NamedTuple

from django.core.cache import cache


class RateLimit(NamedTuple):
    """Allows each sender `most` requests in a fixed window of `seconds`. The counts are in the cache."""

    name: str
    most: int
    seconds: int

    def is_reached(self, sender: object) -> bool:
        return bool(cache.get(self._make_key(sender), 0) >= self.most)

    def count(self, sender: object) -> bool:
        """Count one request, and return whether it is within the limit."""
        key = self._make_key(sender)
        if not cache.add(key, 1, self.seconds):
            # `incr` raises ValueError if the key has expired since `add`.
            with suppress(ValueError):
                return cache.incr(key) <= self.most
        return True

    @property
    def seconds_left(self) -> int:
        return self.seconds - int(time.time()) % self.seconds

    def _make_key(self, sender: object) -> str:
        return f"limit:{self.name}:{sender}:{int(time.time()) // self.seconds}"
