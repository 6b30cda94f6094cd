"""Computes the SVG coordinates for templates/ratings/chart.html. Games are evenly spaced along the x axis."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import ceil, floor

from ratings.engine.disciplines import RANKED
from ratings.engine.ranks import STRONGEST_DAN, WEAKEST_KYU, Rank
from ratings.visibility import Point

_LEFT, _RIGHT, _TOP, _BOTTOM = 40, 308, 8, 152
_MOST_POINTS = 300
_MOST_RANK_LABELS = 9


@dataclass(frozen=True)
class Chart:
    """A chart in SVG coordinates. `line` is the rating and `band` its uncertainty, both as point lists."""

    line: str
    band: str
    end_height: int
    grid: list[tuple[int, int]]
    # The label, top and height of each rank.
    ranks: list[tuple[str, int, int]]
    first: Point
    last: Point


def lay_out_chart(points: list[Point], discipline: str) -> Chart | None:
    """Return the chart, or None if there are no points. A long history is thinned to about `_MOST_POINTS`."""
    if not points:
        return None
    # A single point is drawn as a level line.
    drawn = [*points[: -1 : ceil(len(points) / _MOST_POINTS)], points[-1]] if len(points) > 1 else points * 2
    highs, lows = [point.high for point in drawn], [point.low for point in drawn]
    step = 100 * (ceil((max(highs) - min(lows)) / 500) or 1)
    bottom = floor(min(lows) / step) * step
    # At the end of the scale all the points can be equal, so keep the axis at least one step tall.
    top = max(ceil(max(highs) / step) * step, bottom + step)

    def height(rating: float) -> float:
        return _BOTTOM - (rating - bottom) / (top - bottom) * (_BOTTOM - _TOP)

    def path(ratings: Iterable[int]) -> list[str]:
        gap = (_RIGHT - _LEFT) / (len(drawn) - 1)
        return [f"{_LEFT + index * gap:.1f},{height(rating):.1f}" for index, rating in enumerate(ratings)]

    return Chart(
        line=" ".join(path(point.rating for point in drawn)),
        band=" ".join(path(highs) + path(lows)[::-1]),
        end_height=round(height(points[-1].rating)),
        grid=[(rating, round(height(rating))) for rating in range(bottom, top + 1, step)],
        ranks=[
            (label, round(height(high)), round(height(low)) - round(height(high)))
            for label, low, high in _list_rank_bands(discipline, bottom, top)
        ],
        first=points[0],
        last=points[-1],
    )


def _list_rank_bands(discipline: str, bottom: int, top: int) -> Iterator[tuple[str, float, float]]:
    """Yield the label, lowest and highest number of each rank in view. If many, only some are labelled."""
    if not (ranks := RANKED.get(discipline)):
        return
    edges = {grade: ranks.shown(ranks.rating_at(grade)) for grade in range(-WEAKEST_KYU, STRONGEST_DAN + 1)}
    spans = [(grade, edges[grade], edges[grade + 1]) for grade in range(-WEAKEST_KYU, STRONGEST_DAN)]
    in_view = [
        (grade, max(low, bottom), min(high, top)) for grade, low, high in spans if low < top and high > bottom
    ]
    for grade, low, high in in_view:
        is_labelled = grade % ceil(len(in_view) / _MOST_RANK_LABELS) == 0
        yield str(Rank.at(grade)) if is_labelled else "", low, high
