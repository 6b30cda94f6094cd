"""Hands the ratings the games themselves, for a replay from the beginning."""

from collections.abc import Iterator
from typing import Any

from django.db import models
from django.db.models import Case, Value, When
from django.db.models.functions import Cast, Coalesce, NullIf

from core.bulk import split_into_chunks
from core.commands import Advance
from games.models import Game, GameQuerySet
from games.terms import SCORES
from ratings.engine.disciplines import Odds
from ratings.engine.rules import Played
from ratings.models import Pool


class _Micros(models.Func):
    """`to_micros`, in the database."""

    output_field = models.BigIntegerField()
    template = "(extract(epoch FROM %(expressions)s) * 1000000)::bigint"

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        seconds = "round((julianday(substr(%(expressions)s, 1, 19)) - 2440587.5) * 86400)"
        template = f"CAST({seconds} AS INTEGER) * 1000000 + CAST(substr(%(expressions)s, 21) AS INTEGER)"
        return self.as_sql(compiler, connection, template=template, **context)


def stream_played(games: GameQuerySet) -> Iterator[Played]:
    """Those for rating, in rating order. Making a model of each would take longer than rating it."""
    score = Case(*(When(result=result, then=Value(points)) for result, points in SCORES.items()))
    text = models.TextField()
    event = Coalesce(NullIf("event", Value("")), Cast("day", text), output_field=text)
    no_restart = Cast(Value(None), models.FloatField())
    rows = (
        games.for_rating()
        .order_by("played_at", "pk")
        .values_list(
            _Micros("played_at"),
            "pk",
            "first",
            "second",
            score,
            "colours_known",
            *Odds._fields,
            "castle",
            event,
            no_restart,
        )
    )
    return map(Played._make, rows.iterator(10_000))


def list_disciplines_in_use() -> list[str]:
    return sorted(
        {
            *Pool.objects.values_list("pk", flat=True),
            *Game.objects.for_rating().values_list("discipline", flat=True).distinct(),
        }
    )


def count_games_for_rating(discipline: str) -> int:
    return Game.objects.for_rating().filter(discipline=discipline).count()


def stream_games_for_rating(discipline: str, advance: Advance = lambda count: None) -> Iterator[Played]:
    for chunk in split_into_chunks(stream_played(Game.objects.filter(discipline=discipline)), 5000):
        yield from chunk
        advance(len(chunk))
