"""The facts behind a round's pairing, for an organizer who is asked why two entrants meet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from tournaments.systems.cards import CardLine
from tournaments.systems.colours import Colour, Preference


class Float(StrEnum):
    """Meeting somebody from a higher or a lower score group. In McMahon, this is being drawn up or down."""

    UP = "up"
    DOWN = "down"


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """Where one entrant stood when a round was paired, and what they were given."""

    entrant: int
    # The score that they were paired on. A postponed game is a draw in it.
    score: Decimal
    # 1 is the highest score among those who were paired.
    score_group: int
    opponent: int | None
    floated: Float | None
    # One for each earlier round.
    earlier_floats: Sequence[Float | None]
    colour: Colour | None
    # One for each earlier game.
    earlier_colours: Sequence[Colour]
    preference: Preference
    # Whether a pairing bye would have been within the rules.
    may_have_bye: bool


def compare_scores(entrant: int, line: CardLine, scores: Mapping[int, Decimal]) -> Float | None:
    """Return which way an entrant floated in a played game, given the scores before its round."""
    if line.opponent is None or not line.result.is_played or scores[entrant] == scores[line.opponent]:
        return None
    return Float.DOWN if scores[entrant] > scores[line.opponent] else Float.UP
