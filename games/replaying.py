"""Hands the ratings the games themselves, for a replay from the beginning."""

from collections.abc import Callable, Iterator

from games.models import Game
from ratings.bulk import chunks
from ratings.engine.rules import Played
from ratings.models import Pool


def disciplines_in_use() -> list[str]:
    return sorted(
        {
            *Pool.objects.values_list("pk", flat=True),
            *Game.objects.values_list("discipline", flat=True).distinct(),
        }
    )


def count_for_rating(discipline: str) -> int:
    return Game.objects.for_rating().filter(discipline=discipline).count()


def games_for_rating(discipline: str, advance: Callable[[int], None]) -> Iterator[Played]:
    games = Game.objects.for_rating().filter(discipline=discipline).order_by("played_at", "pk")
    for chunk in chunks(games.iterator(), 1000):
        yield from (game.as_played() for game in chunk)
        advance(len(chunk))
