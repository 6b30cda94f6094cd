"""Colour histories and preferences, as FIDE defines them, and the choice of who moves first."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum

from tournaments.systems.cards import Card

MOST_IMBALANCE = 2


class Colour(StrEnum):
    FIRST = "first"
    SECOND = "second"

    @property
    def opposite(self) -> "Colour":
        return Colour.SECOND if self is Colour.FIRST else Colour.FIRST


class Strength(IntEnum):
    NONE = 0
    # The colours are level, and should alternate.
    MILD = 1
    # One colour has been had once more than the other.
    STRONG = 2
    # One colour has been had twice more than the other, or in both of the last two games.
    ABSOLUTE = 3


@dataclass(frozen=True)
class Preference:
    colour: Colour | None
    strength: Strength


def list_colours(card: Card) -> list[Colour]:
    """Return the colours of the games played. A handicap game is left out, since the handicap sets them."""
    return [
        Colour.FIRST if line.moves_first else Colour.SECOND
        for line in card
        if line.result.is_played and not line.handicap
    ]


def count_imbalance(colours: Sequence[Colour]) -> int:
    """Return how many more games were played moving first than second."""
    return colours.count(Colour.FIRST) - colours.count(Colour.SECOND)


def find_preference(colours: Sequence[Colour]) -> Preference:
    if not colours:
        return Preference(None, Strength.NONE)
    imbalance = count_imbalance(colours)
    less_had = Colour.SECOND if imbalance > 0 else Colour.FIRST
    if abs(imbalance) >= MOST_IMBALANCE:
        return Preference(less_had, Strength.ABSOLUTE)
    if list(colours[-2:]) == [colours[-1]] * 2:
        return Preference(colours[-1].opposite, Strength.ABSOLUTE)
    if imbalance:
        return Preference(less_had, Strength.STRONG)
    return Preference(colours[-1].opposite, Strength.MILD)


def measure_clash(one: Preference, other: Preference) -> Strength:
    """Return the strength of the preference that must be refused if these two meet."""
    return min(one.strength, other.strength) if one.colour is other.colour else Strength.NONE


def choose_colour(higher: Sequence[Colour], lower: Sequence[Colour], *, default: Colour) -> Colour:
    """Return the colour for the higher placed of two entrants, given the colours that each has had.

    The stronger preference is granted, then that of the greater imbalance, then that of the higher entrant.
    `default` is for when neither has played.
    """
    own, other = find_preference(higher), find_preference(lower)
    if (other.strength, abs(count_imbalance(lower))) > (own.strength, abs(count_imbalance(higher))):
        return other.colour.opposite if other.colour else default
    return own.colour or default
