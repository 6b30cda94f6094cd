"""What a description says. Its refusals are ValueErrors, worded to follow "Line 7: "."""

import re
from abc import ABC, abstractmethod
from math import floor, inf
from typing import NamedTuple

from ratings.engine.ranks import STRONGEST_DAN, WEAKEST_KYU, Rank, read_rank


def gettext_noop(words: str) -> str:
    """Marks words for translation, which happens where they are shown."""
    return words


class Odds(NamedTuple):
    handicap: str = ""
    komi: float | None = None
    board_size: int | None = None


class Level(NamedTuple):
    rating: float
    rank: Rank | None = None


class Description(ABC):
    """The defaults suit a game with no ranks and no handicaps."""

    name: str
    label: str
    sides: tuple[str, str]
    # Of the first player's pieces and the second's: "light", "dark" or "plain".
    shades: tuple[str, str]
    draw = gettext_noop("Draw")
    # What the number on show is called, if it is not simply the rating.
    scale_name = ""
    # Where the scale ends. A weaker rating is stored as it is, and shown as this.
    lowest_number: float = -inf
    online_sites: tuple[str, ...] = ()
    named_levels: dict[str, tuple[str, float]] = {}
    handicaps: dict[str, str] = {}
    # What a form has to say about who gives one.
    handicap_hint = ""
    # The first is the full board.
    board_sizes: tuple[int, ...] = ()
    has_ranks = has_komi = has_ladder = has_certificates = False

    def shown(self, rating: float) -> float:
        """A Glicko-2 rating on the scale that players see."""
        return rating

    def from_shown(self, number: float) -> float:
        return number

    def rank_at(self, rating: float) -> Rank | None:
        return None

    def number(self, rating: float) -> int:
        """Return the number on show. Every change on show is the difference between two of these."""
        return round(max(self.shown(rating), self.lowest_number))

    def number_and_rank(self, rating: float) -> tuple[int, str]:
        """The rank is that of the rounded number, so that the two never disagree at a boundary."""
        number = self.number(rating)
        # Just under, since rounding can reach the top of a scale that has one.
        return number, str(self.rank_at(self.from_shown(number - 1e-7)) or "")

    def read_level(self, typed: str) -> Level:
        """A number on the scale that players see."""
        # In 1.450 the point could as well separate thousands.
        if not re.fullmatch(r"-?([0-9]{1,4}([.,][0-9]{1,2})?|[0-9]{3,4}[.,][0-9]+)", typed):
            example = "a rank such as 5k or 2d" if self.has_ranks else "a rating such as 1450"
            raise ValueError(f"the level {typed[:40]!r} is not {example}")
        return Level(self.from_shown(float(typed.replace(",", "."))))

    def held_to_range(self, level: Level) -> Level:
        """For a level that someone claims. An imported one is taken as it is."""
        return Level(max(400, min(2600, level.rating)))

    def read_claim(self, typed: str) -> Level:
        """What a person types, who may have meant 5k by 5."""
        if re.fullmatch(r"-?[0-9]{1,2}", typed.strip()):
            raise ValueError(
                f"{typed} needs kyu or dan after it" if self.has_ranks else f"{typed} is no rating"
            )
        return self.held_to_range(self.read_level(typed))

    def checked(self, odds: Odds) -> Odds:
        """In the one spelling that is stored, with what was left unstated filled in."""
        if odds.komi and not self.has_komi:
            raise ValueError(f"{self.name} has no komi")
        if odds.board_size and not self.board_sizes:
            raise ValueError(f"{self.name} has no board_size")
        return Odds("" if odds.handicap.strip() in ("", "0") else self._read_handicap(odds.handicap))

    def is_even(self, odds: Odds) -> bool:
        return not odds.handicap

    def is_small(self, odds: Odds) -> bool:
        return odds.board_size in self.board_sizes[1:]

    def edge(self, odds: Odds, first: float, second: float, table: str) -> float:
        """What the odds are worth to the first player, in rating points."""
        return 0

    def in_words(self, odds: Odds) -> list[str]:
        """Patterns to be translated, then filled in with the odds' fields and the `first` player's name."""
        return []

    def handicap_choice(self, name: str) -> str:
        """A pattern for a form's choice, to be translated and then filled in with the `handicap`."""
        return "%(handicap)s"

    @abstractmethod
    def _read_handicap(self, typed: str) -> str: ...


class Ranked(Description):
    """A handicap is worth a number of ranks, which become points where its giver stands."""

    has_ranks = True
    beginner: Rank

    @abstractmethod
    def grade(self, rating: float) -> float:
        """1 dan runs from 0 to 1, and 1 kyu from -1 to 0."""

    @abstractmethod
    def rating_at(self, grade: float) -> float: ...

    @abstractmethod
    def professional_rating(self, dan: int) -> float: ...

    @abstractmethod
    def worth(self, odds: Odds, table: str) -> float:
        """In ranks, to the first player. Below zero, they are the giver."""

    @abstractmethod
    def suggest(self, gap: int, board_size: int | None, table: str) -> Odds:
        """The customary odds for players this many ranks apart."""

    def rank_at(self, rating: float) -> Rank:
        # Rounded first, so that a rating on a boundary is not lost to floating point.
        return Rank.at(floor(round(self.grade(rating), 6)))

    def rating_of(self, rank: Rank) -> float:
        return (
            self.professional_rating(rank.number)
            if rank.is_professional
            else self.rating_at(rank.grade + 0.5)
        )

    def read_level(self, typed: str) -> Level:
        if rank := self.beginner if typed.strip().casefold() == "beginner" else read_rank(typed):
            return Level(self.rating_of(rank), rank)
        rating = super().read_level(typed).rating
        return Level(rating, self.rank_at(rating))

    def held_to_range(self, level: Level) -> Level:
        weakest, strongest = self.rating_of(Rank.at(-WEAKEST_KYU)), self.rating_at(STRONGEST_DAN)
        return level._replace(rating=max(weakest, min(strongest, level.rating)))

    def points(self, giver: float, ranks: float) -> float:
        return giver - self.rating_at(self.grade(giver) - ranks)

    def edge(self, odds: Odds, first: float, second: float, table: str) -> float:
        ranks = self.worth(odds, table)
        if ranks == 0:
            return 0
        return self.points(second, ranks) if ranks > 0 else -self.points(first, -ranks)
