"""A stamp for each Castle, which changes whenever anything there does. It lives in the cache."""

import secrets
from collections.abc import Collection

from django.core.cache import cache
from django.db import transaction

_KEPT_SECONDS = 3600


def announce(*castle_ids: int) -> None:
    if castle_ids:
        stamps = dict.fromkeys(map(_key, castle_ids), secrets.token_hex(6))
        transaction.on_commit(lambda: cache.set_many(stamps, _KEPT_SECONDS))


def stamps(castle_ids: Collection[int]) -> dict[int, str | None]:
    found = cache.get_many(list(map(_key, castle_ids)))
    return {each: found.get(_key(each)) for each in castle_ids}


def _key(castle_id: int) -> str:
    return f"news:{castle_id}"
