"""The class ladder of Dutch and German go clubs: two classes to a rank, and lower is stronger."""

from math import floor

from ratings.engine.disciplines import Odds
from ratings.engine.disciplines.go import EVEN_KOMI, HANDICAP_KOMI, MOST_STONES, with_stones

_POINTS_PER_CLASS = 6


def find_first_class(grade: float) -> int:
    """Return the class to start in, the weaker of a rank's two: 19 for 1 dan, 21 for 1 kyu."""
    return 19 - 2 * floor(grade)


def count_stones(one: int, other: int) -> float:
    """Return the handicap between two classes, in whole or half stones."""
    return (abs(one - other) + 1) / 2


def compute_odds(one: int, other: int) -> Odds:
    """Return the odds between two classes: whole stones up to nine, and the rest as points for Black."""
    if one == other:
        return with_stones(0, EVEN_KOMI)
    whole = min(floor(count_stones(one, other)), MOST_STONES)
    return with_stones(whole, HANDICAP_KOMI - _POINTS_PER_CLASS * 2 * (count_stones(one, other) - whole))
