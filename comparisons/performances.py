"""A player's performance ratings, by night and by year."""

from collections import defaultdict
from datetime import date
from typing import NamedTuple

from accounts.models import Player
from castles.models import Castle
from ratings import visibility
from ratings.engine.disciplines import DESCRIPTIONS
from ratings.engine.systems.base import Result, linear_performance
from ratings.engine.timestamps import from_micros

_MOST_NIGHTS = 10


class Performance(NamedTuple):
    """A performance rating. It uses only the games against a number that the viewer may see."""

    used: int
    left_out: int
    points: float
    rating: int | None
    rank: str


def compute_performances(
    viewer: Player, discipline: str, player: Player
) -> tuple[list[tuple[date, Performance]], list[tuple[int, Performance]]]:
    """Return the performances of the latest nights and of each calendar year, newest first."""
    results = visibility.get_visible_results(viewer, discipline, player)
    castles = Castle.objects.in_bulk({game.castle_id for game, _result in results})
    nights: defaultdict[date, list[Result | None]] = defaultdict(list)
    years: defaultdict[int, list[Result | None]] = defaultdict(list)
    for game, result in reversed(results):
        # The ledger may briefly still hold the games of an undone import whose Castle has been deleted.
        if game.castle_id not in castles:
            continue
        day = castles[game.castle_id].day_of(from_micros(game.at))
        nights[day].append(result)
        years[day.year].append(result)
    return (
        [(day, _compute_performance(discipline, each)) for day, each in list(nights.items())[:_MOST_NIGHTS]],
        [(year, _compute_performance(discipline, each)) for year, each in years.items()],
    )


def _compute_performance(discipline: str, results: list[Result | None]) -> Performance:
    used = [each for each in results if each]
    rating, rank = DESCRIPTIONS[discipline].number_and_rank(linear_performance(used)) if used else (None, "")
    return Performance(len(used), len(results) - len(used), sum(each.score for each in used), rating, rank)
