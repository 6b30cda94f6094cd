"""Hands the ratings the games themselves, for a replay from the beginning."""

from collections.abc import Iterator
from functools import partial

from django.utils import timezone

from accounts.commands import Advance
from games.models import Game
from ratings import recount
from ratings.bulk import chunks
from ratings.engine.rules import Played
from ratings.models import OwedRebuild, Pool, Verification
from ratings.recount import WrongEntry, WrongRating


def disciplines_in_use() -> list[str]:
    return sorted(
        {
            *Pool.objects.values_list("pk", flat=True),
            *Game.objects.for_rating().values_list("discipline", flat=True).distinct(),
        }
    )


def count_for_rating(discipline: str) -> int:
    return Game.objects.for_rating().filter(discipline=discipline).count()


def games_for_rating(discipline: str, advance: Advance = lambda count: None) -> Iterator[Played]:
    for chunk in chunks(Game.objects.filter(discipline=discipline).as_played(), 5000):
        yield from chunk
        advance(len(chunk))


def rebuild(discipline: str, advance: Advance = lambda count: None) -> int:
    return recount.rebuild(discipline, partial(games_for_rating, discipline, advance))


def verify(discipline: str, advance: Advance = lambda count: None) -> WrongEntry | WrongRating | None:
    """The first difference from a replay. The outcome is kept for the host's page and the metrics."""
    wrong = recount.first_difference(discipline, partial(games_for_rating, discipline, advance))
    if not OwedRebuild.objects.filter(discipline=discipline).exists():
        Verification(discipline, timezone.now(), passed=wrong is None).save()
    return wrong
