"""Stamps in the cache, which change whenever anything at a Castle does, or a player's rating."""

import secrets
from collections.abc import Collection, Iterable

from django.core.cache import cache
from django.db import transaction

_KEPT_SECONDS = 3600


def make_castle_key(castle_id: int) -> str:
    return f"news:castle:{castle_id}"


def make_rating_key(player_id: int) -> str:
    return f"news:rating:{player_id}"


def mark_castle_changed(castle_id: int) -> None:
    _renew([make_castle_key(castle_id)])


def mark_ratings_changed(player_ids: Iterable[int]) -> None:
    _renew(map(make_rating_key, player_ids))


def read_stamps(subjects: Collection[str]) -> dict[str, str | None]:
    found = cache.get_many(list(subjects))
    return {each: found.get(each) for each in subjects}


def _renew(subjects: Iterable[str]) -> None:
    if renewed := dict.fromkeys(subjects, secrets.token_hex(6)):
        transaction.on_commit(lambda: cache.set_many(renewed, _KEPT_SECONDS))
