"""Helpers for querysets."""

from collections.abc import Collection
from typing import Any, TypeVar

from django.db.models import Model, QuerySet

from core.bulk import pack_ids

M = TypeVar("M", bound=Model)
Rows = TypeVar("Rows", bound=QuerySet[Any])


def fetch_rare_rows(queryset: QuerySet[M]) -> list[M]:
    """Return the rows of a query that joins several tables and usually finds nothing.

    Django's time for a query grows with its columns, so `exists` finds nothing in half the time.
    """
    return list(queryset) if queryset.exists() else []


def filter_by_players(rows: Rows, player_ids: Collection[int]) -> Rows:
    """Return the rows whose `first_id` or `second_id` is one of any number of ids.

    This is a union, because PostgreSQL reads the whole table for an OR of two subqueries. A limit on the time
    belongs in `rows`, where each side's index can use it.
    """
    ids, keys = pack_ids(player_ids), rows.order_by().values("pk")
    return rows.filter(pk__in=keys.filter(first_id__in=ids).union(keys.filter(second_id__in=ids), all=True))
