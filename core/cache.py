"""Redis, or this process's own memory while Redis is down. No request fails for want of a cache."""

import logging
import time
from collections.abc import Callable
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache, RedisCacheClient
from redis import RedisError

logger = logging.getLogger(__name__)
# A Redis that hangs would otherwise cost every request a time-out.
_LEFT_ALONE_SECONDS = 2
_stand_in = LocMemCache("without-redis", {"OPTIONS": {"MAX_ENTRIES": 10_000}})


def _forgiving(name: str) -> Callable[..., Any]:
    def method(self: "ForgivingRedisCache", *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() >= ForgivingRedisCache.down_until:
            try:
                return getattr(RedisCache, name)(self, *args, **kwargs)
            except RedisError as error:
                logger.warning("Redis does not answer, so this process counts by itself: %s", error)
                ForgivingRedisCache.down_until = time.monotonic() + _LEFT_ALONE_SECONDS
        return getattr(_stand_in, name)(*args, **kwargs)

    return method


class _OneClient(RedisCacheClient):
    """Django makes a client for each call, which takes longer than the call."""

    _client_in_use: Any = None

    def get_client(self, key: Any = None, *, write: bool = False) -> Any:
        self._client_in_use = self._client_in_use or super().get_client(key, write=True)
        return self._client_in_use


class ForgivingRedisCache(RedisCache):
    down_until = 0.0

    def __init__(self, server: str, params: dict[str, Any]) -> None:
        super().__init__(server, params)
        self._class = _OneClient

    add, get, set, touch = map(_forgiving, ("add", "get", "set", "touch"))
    incr, has_key, delete = map(_forgiving, ("incr", "has_key", "delete"))
    get_many, set_many, delete_many = map(_forgiving, ("get_many", "set_many", "delete_many"))
