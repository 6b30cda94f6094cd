"""Bulk inserts and long id lists, in raw SQL.

`bulk_create` takes several times longer to build its SQL than the database takes to run it.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import islice, repeat
from operator import itemgetter
from typing import Any, TypeVar

from django.db import connection
from django.db.models import DateField, Model
from django.db.models.expressions import RawSQL

T = TypeVar("T")


def split_into_chunks(items: Iterable[T], size: int = 5000) -> Iterator[list[T]]:
    """Yield lists of at most `size` items.

    This keeps each query within the databases' limits on parameters, and each transaction short.
    """
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def insert_rows(
    model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]], *, binary: bool = False
) -> None:
    """Insert rows whose values are in the order of `columns`, and are already prepared for the database.

    `binary` is faster on PostgreSQL, but each value must have exactly its column's type.
    """
    target = f"{model._meta.db_table} ({', '.join(map(connection.ops.quote_name, columns))})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with (
                connection.wrap_database_errors,
                cursor.copy(f"COPY {target} FROM STDIN {'BINARY' * binary}") as copy,
            ):
                if binary:
                    types = {
                        field.attname: field.db_type(connection) or ""
                        for field in model._meta.concrete_fields
                    }
                    copy.set_types([types[name].partition("(")[0] for name in columns])
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(
                f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})", list(rows)
            )


def insert_dicts(model: type[Model], rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert rows that all have the same keys. A column that they leave out gets its field's default."""
    if not rows:
        return
    columns: dict[str, Iterable[Any]] = {}
    for field in model._meta.concrete_fields:
        # Many rows share a date, and preparing one for the database is slow.
        prepare = cache(partial(field.get_db_prep_save, connection=connection))
        if field.attname in rows[0]:
            values = map(itemgetter(field.attname), rows)
            columns[field.attname] = map(prepare, values) if isinstance(field, DateField) else values
        elif not field.primary_key:
            columns[field.attname] = repeat(prepare(field.get_default()), len(rows))
    insert_rows(model, list(columns), zip(*columns.values(), strict=True))


def insert_objects(objects: Sequence[Model]) -> None:
    """Insert unsaved objects of one model and give them their ids, in two queries. Call it in a transaction.

    On SQLite, `bulk_create` makes a query for every 999 values.
    """
    if not objects:
        return
    model = type(objects[0])
    for each, pk in zip(objects, reserve_ids(model, len(objects)), strict=True):
        each.pk, each._state.adding, each._state.db = pk, False, connection.alias
    insert_dicts(model, [vars(each) for each in objects])


def reserve_ids(model: type[Model], count: int) -> Iterable[int]:
    """Return `count` unused primary keys, in ascending order.

    Insert their rows in the same transaction, before reserving more.
    """
    table = model._meta.db_table
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)", [table, count]
            )
            return sorted(row[0] for row in cursor.fetchall())
        # A transaction holds SQLite's one write lock, so nobody else can take these.
        cursor.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = %s", [table])
        last = cursor.fetchone()[0]
        return range(last + 1, last + 1 + count)


def pack_ids(ids: Iterable[int]) -> RawSQL:
    """Return a subquery of these ids, for an `__in` lookup.

    They are sent as one parameter, so there is no limit to their number and Django does not prepare each one.
    """
    if connection.vendor == "postgresql":
        return RawSQL("SELECT unnest(%s::bigint[]) AS value", ["{" + ",".join(map(str, ids)) + "}"])
    return RawSQL("SELECT value FROM json_each(%s)", [json.dumps(list(ids))])
