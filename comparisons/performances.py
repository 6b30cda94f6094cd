from collections import defaultdict
from datetime import date
from typing import NamedTuple

from accounts.models import Player
from castles.models import Castle
from ratings import visibility
from ratings.engine.disciplines import DESCRIPTIONS
from ratings.engine.systems.base import Result, linear_performance
from ratings.engine.timestamps import from_micros

_NIGHTS = 10


class Performance(NamedTuple):
    """`rating` rests on the `used` games alone: those against a number that the viewer may see."""

    used: int
    left_out: int
    points: float
    rating: int | None
    rank: str


def compute_performances(
    viewer: Player, discipline: str, player: Player
) -> tuple[list[tuple[date, Performance]], list[tuple[int, Performance]]]:
    """By night and by calendar year, the latest first."""
    results = visibility.get_visible_results(viewer, discipline, player)
    castles = Castle.objects.in_bulk({game.castle_id for game, _result in results})
    nights: defaultdict[date, list[Result | None]] = defaultdict(list)
    seasons: defaultdict[int, list[Result | None]] = defaultdict(list)
    for game, result in reversed(results):
        # The ledger can be a moment behind the undoing of an import and the deletion of its Castle.
        if game.castle_id not in castles:
            continue
        day = castles[game.castle_id].day_of(from_micros(game.at))
        nights[day].append(result)
        seasons[day.year].append(result)
    return (
        [(day, _performance(discipline, each)) for day, each in list(nights.items())[:_NIGHTS]],
        [(year, _performance(discipline, each)) for year, each in seasons.items()],
    )


def _performance(discipline: str, results: list[Result | None]) -> Performance:
    used = [each for each in results if each]
    rating, rank = DESCRIPTIONS[discipline].number_and_rank(linear_performance(used)) if used else (None, "")
    return Performance(len(used), len(results) - len(used), sum(each.score for each in used), rating, rank)
