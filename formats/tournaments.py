"""What a file says about a tournament, beyond its games. The players are still names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum

from formats.records import DRAW, FIRST_WON, SECOND_WON, Record
from ratings.engine.disciplines import Odds

SWISS, ROUND_ROBIN, KEIZER, MCMAHON = "swiss", "round_robin", "keizer", "mcmahon"
FIDE, NATIONAL, EGD, FESA = "fide", "national", "egd", "fesa"
_EVEN = Odds()


class Mark(StrEnum):
    """What one player got from one round."""

    WIN = "win"
    DRAW = "draw"
    LOSS = "loss"
    FORFEIT_WIN = "forfeit_win"
    FORFEIT_LOSS = "forfeit_loss"
    UNPLAYED_DRAW = "unplayed_draw"
    # Paired, with no result yet.
    OPEN = "open"
    PAIRING_BYE = "pairing_bye"
    FULL_POINT_BYE = "full_point_bye"
    REQUESTED_BYE = "requested_bye"
    ABSENCE = "absence"
    CLUB_DUTY = "club_duty"


MARKS_OF_RESULT = {
    FIRST_WON: (Mark.WIN, Mark.LOSS),
    DRAW: (Mark.DRAW, Mark.DRAW),
    SECOND_WON: (Mark.LOSS, Mark.WIN),
}
OPEN_MARKS = Mark.OPEN, Mark.OPEN


@dataclass(frozen=True, kw_only=True)
class EntrantRecord:
    name: str
    # Only where the file has starting numbers. Most tables are numbered by place.
    starting_number: int | None = None
    rating: int | None = None
    # As written, such as "5K" or "2 Dan".
    rank: str = ""
    # For McMahon, either what is added to the start, or the start itself on the file's own scale.
    correction: int = 0
    start: int | None = None
    # Only Rookery's own files say these three. They are as in `tournaments.systems.sections.Entrant`.
    first_round: int = 1
    last_round: int | None = None
    previous_place: int | None = None
    # By federation.
    ids: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class BoardRecord:
    """Two players in one round, or one alone. Rounds count from 1."""

    round: int
    # Where colours are known, the one who moves first comes first.
    names: tuple[str, ...]
    marks: tuple[Mark, ...]
    odds: Odds = _EVEN
    colours_known: bool = True
    # The ranks that the first player receives, if the file says. Otherwise they follow from the odds.
    handicap: int | None = None

    @property
    def is_pair(self) -> bool:
        return len(self.names) > 1


@dataclass(frozen=True, kw_only=True)
class TournamentRecord:
    """One section of a tournament. What the file does not say is empty or None."""

    # It is also the event of the games.
    event: str = ""
    # A name for a tournament whose games have no event.
    title: str = ""
    discipline: str
    entrants: Sequence[EntrantRecord] = ()
    boards: Sequence[BoardRecord] = ()
    system: str = ""
    rounds: int | None = None
    # The file shows that there are more rounds to come, whether or not it says how many.
    goes_on: bool = False
    starts_on: date | None = None
    # By round.
    days: Mapping[int, date] = field(default_factory=dict)
    top_seed_moves_first: bool | None = None
    board_size: int | None = None
    # These three use the codes and the field names of `tournaments.systems`.
    tiebreaks: Sequence[str] = ()
    scoring: Mapping[str, object] = field(default_factory=dict)
    settings: Mapping[str, object] = field(default_factory=dict)
    # The sheet, or the file in a zip.
    part: str = ""

    @property
    def rounds_paired(self) -> int:
        """The last round in which two players meet, or 0. Byes after it are given in advance."""
        return max((board.round for board in self.boards if board.is_pair), default=0)


# What a reader returns: the records of the games, and then any tournaments that they belong to.
Findings = Sequence[Record | TournamentRecord]


def to_day(moment: date | datetime) -> date:
    return moment.date() if isinstance(moment, datetime) else moment
