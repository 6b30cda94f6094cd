"""Bulk inserts and long id lists, in raw SQL.

`bulk_create` takes several times longer to build its SQL than the database takes to run it.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import islice, repeat
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from django.db import connection, transaction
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


class PreparedRows(NamedTuple):
    """Rows that are ready for the database, so that inserting them holds a transaction for the least time."""

    model: type[Model]
    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]

    def insert(self) -> None:
        if self.rows:
            insert_rows(self.model, self.columns, self.rows)


def insert_dicts(model: type[Model], rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert rows that all have the same keys. A column that they leave out gets its field's default."""
    prepare_dicts(model, rows).insert()


def prepare_dicts(model: type[Model], rows: Sequence[Mapping[str, Any]]) -> PreparedRows:
    """Return what `insert_dicts` would insert."""
    if not rows:
        return PreparedRows(model, [], [])
    columns: dict[str, Iterable[Any]] = {}
    for field in model._meta.concrete_fields:
        # Many rows share a date, and preparing one for the database is slow.
        prepare = cache(partial(field.get_db_prep_save, connection=connection))
        if field.attname in rows[0]:
            values = map(itemgetter(field.attname), rows)
            columns[field.attname] = map(prepare, values) if isinstance(field, DateField) else values
        elif not field.primary_key:
            columns[field.attname] = repeat(prepare(field.get_default()), len(rows))
    return PreparedRows(model, list(columns), list(zip(*columns.values(), strict=True)))


def delete_rows(model: type[Model], ids: Iterable[int]) -> None:
    """Delete these rows and nothing else. If another row refers to one, the commit raises IntegrityError.

    `QuerySet.delete` makes a query for each foreign key to the model, however few the rows.
    """
    packed = pack_ids(ids)
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {model._meta.db_table} WHERE id IN ({packed.sql})", packed.params)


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


@transaction.atomic
def set_aside_ids(model: type[Model], count: int) -> list[int]:
    """Return `count` unused primary keys, in ascending order, that stay free after the transaction."""
    ids = list(reserve_ids(model, count))
    if ids and connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [model._meta.db_table, ids[-1]])
    return ids


def pack_ids(ids: Iterable[int]) -> RawSQL:
    """Return a subquery of these ids, for an `__in` lookup.

    They are sent as one parameter, so there is no limit to their number and Django does not prepare each one.
    """
    if connection.vendor == "postgresql":
        return RawSQL("SELECT unnest(%s::bigint[]) AS value", ["{" + ",".join(map(str, ids)) + "}"])
    return RawSQL("SELECT value FROM json_each(%s)", [json.dumps(list(ids))])
