"""Lays out a rating chart for templates/ratings/chart.html: one step along for each game."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil, floor

from ratings.visibility import Point

_LEFT, _RIGHT, _TOP, _BOTTOM = 40, 332, 8, 152
_MOST_POINTS = 300
# Two deviations each way: the true strength is inside about 19 times in 20.
_BAND = 2


@dataclass(frozen=True)
class Chart:
    line: str
    band: str
    end_height: int
    grid: list[tuple[int, int]]
    first: Point
    last: Point


def draw(points: list[Point]) -> Chart | None:
    if not points:
        return None
    # A single point is drawn as a level line.
    drawn = [*points[: -1 : ceil(len(points) / _MOST_POINTS)], points[-1]] if len(points) > 1 else points * 2
    highs = [point.rating + _BAND * point.deviation for point in drawn]
    lows = [point.rating - _BAND * point.deviation for point in drawn]
    step = 100 * ceil((max(highs) - min(lows)) / 500)
    bottom, top = floor(min(lows) / step) * step, ceil(max(highs) / step) * step

    def height(rating: int) -> float:
        return _BOTTOM - (rating - bottom) / (top - bottom) * (_BOTTOM - _TOP)

    def path(ratings: Iterable[int]) -> list[str]:
        gap = (_RIGHT - _LEFT) / (len(drawn) - 1)
        return [f"{_LEFT + index * gap:.1f},{height(rating):.1f}" for index, rating in enumerate(ratings)]

    return Chart(
        line=" ".join(path(point.rating for point in drawn)),
        band=" ".join(path(highs) + path(lows)[::-1]),
        end_height=round(height(points[-1].rating)),
        grid=[(rating, round(height(rating))) for rating in range(bottom, top + 1, step)],
        first=points[0],
        last=points[-1],
    )
