"""Hands the ratings the games themselves, for a replay from the beginning."""

from collections.abc import Iterator

from core.bulk import split_into_chunks
from core.commands import Advance
from games.models import Game, GameQuerySet
from games.played import list_played_expressions
from ratings.engine.rules import Played
from ratings.models import Pool


def stream_played(games: GameQuerySet) -> Iterator[Played]:
    """Those for rating, in rating order. Making a model of each would take longer than rating it."""
    rows = games.for_rating().order_by("played_at", "pk").values_list(*list_played_expressions())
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
