"""Turns a game's columns into `Played`, the tuple that the rating engine takes.

A field of `Played` is copied from the game's column of the same name, unless it is worked out here.
"""

from collections.abc import Mapping
from typing import Any

from django.db import models
from django.db.models import Case, F, Value, When
from django.db.models.functions import Cast, Coalesce, NullIf

from games.terms import SCORES
from ratings.engine.rules import Played
from ratings.engine.timestamps import to_micros


def make_played(columns: Mapping[str, Any]) -> Played:
    """Return the `Played` of a confirmed game, given its columns by name."""
    computed = {
        "at": to_micros(columns["played_at"]),
        "game_id": columns["id"],
        "score": SCORES[columns["result"]],
        "event": columns["event"] or columns["day"].isoformat(),
        "restart": None,
    }
    return Played._make(computed[name] if name in computed else columns[name] for name in Played._fields)


def list_played_expressions() -> list[Any]:
    """Return what `values_list` needs to do the work of `make_played` in the database."""
    text = models.TextField()
    computed = {
        "at": _Micros("played_at"),
        "game_id": F("id"),
        "score": Case(*(When(result=result, then=Value(points)) for result, points in SCORES.items())),
        "event": Coalesce(NullIf("event", Value("")), Cast("day", text), output_field=text),
        "restart": Cast(Value(None), models.FloatField()),
    }
    return [computed.get(name, F(name)) for name in Played._fields]


class _Micros(models.Func):
    """`to_micros`, in the database."""

    output_field = models.BigIntegerField()
    template = "(extract(epoch FROM %(expressions)s) * 1000000)::bigint"

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        seconds = "round((julianday(substr(%(expressions)s, 1, 19)) - 2440587.5) * 86400)"
        template = f"CAST({seconds} AS INTEGER) * 1000000 + CAST(substr(%(expressions)s, 21) AS INTEGER)"
        return self.as_sql(compiler, connection, template=template, **context)
