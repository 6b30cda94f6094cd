"""Reads games as the engine's `Played` tuples, for a rebuild, a verification or a study."""

from collections.abc import Iterator

from core.bulk import split_into_chunks
from core.commands import Advance
from games.models import Game, GameQuerySet
from games.played import list_played_expressions
from ratings.engine.rules import Played
from ratings.models import Pool


def stream_played(games: GameQuerySet) -> Iterator[Played]:
    """Return the games for rating among `games`, in rating order.

    It reads plain rows, because creating a model instance takes longer than rating the game.
    """
    rows = games.for_rating().order_by("played_at", "pk").values_list(*list_played_expressions())
    return map(Played._make, rows.iterator(10_000))


def list_disciplines_in_use() -> list[str]:
    """Return the disciplines that have a pool or a game for rating."""
    return sorted(
        {
            *Pool.objects.values_list("pk", flat=True),
            *Game.with_undoing.for_rating().values_list("discipline", flat=True).distinct(),
        }
    )


def count_games_for_rating(discipline: str) -> int:
    return Game.with_undoing.for_rating().filter(discipline=discipline).count()


def stream_games_for_rating(discipline: str, advance: Advance = lambda count: None) -> Iterator[Played]:
    """Yield the pool's games in rating order, and call `advance` with the size of each chunk."""
    for chunk in split_into_chunks(stream_played(Game.with_undoing.filter(discipline=discipline)), 5000):
        yield from chunk
        advance(len(chunk))
