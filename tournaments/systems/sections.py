"""What a system is given: a section with its entrants and boards, and a request to pair a round."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Generic, TypeVar

from core.coded_errors import CodedError
from tournaments.systems.errors import ErrorCode
from tournaments.systems.outcomes import Outcome
from tournaments.systems.settings import Scoring, Settings

SettingsT = TypeVar("SettingsT", bound=Settings, covariant=True)
# Two entrants' ids. Where colours matter, the one who moves first comes first.
Pair = tuple[int, int]


@dataclass(frozen=True, kw_only=True)
class Entrant:
    id: int
    # For messages, and for the order of entrants who share a place.
    name: str
    # The lowest is the top seed. There can be gaps.
    starting_number: int
    # The number given for this tournament. It is never a Rookery rating.
    rating: int | None = None
    first_round: int = 1
    # The round after which they withdrew. It is 0 if they withdrew before the start.
    last_round: int | None = None
    # For McMahon: 30 kyu is 0, 1 kyu is 29 and 1 dan is 30. The correction is added to the start.
    rank: int | None = None
    correction: int = 0
    # For Keizer: the final place in the earlier tournament that gives the first order.
    previous_place: int | None = None

    def has_left_by(self, round_: int) -> bool:
        return self.last_round is not None and self.last_round < round_

    def is_in_round(self, round_: int) -> bool:
        return self.first_round <= round_ and not self.has_left_by(round_)


@dataclass(frozen=True)
class Board:
    """Two entrants in one round, or one alone. `first` moves first: White, Black in go, or Sente."""

    round: int
    first: int
    second: int | None = None
    outcome: Outcome = Outcome.NO_RESULT
    # The ranks of handicap that `first` receives. It is negative if `first` gives them.
    handicap: int = 0
    # False for a game that counts in the standings, but that a federation is not to rate.
    rated: bool = True

    def __post_init__(self) -> None:
        if len(self.outcome.results) != len(self.entrants):
            raise CodedError(ErrorCode.OUTCOME_DOES_NOT_FIT)

    @property
    def entrants(self) -> tuple[int, ...]:
        return (self.first,) if self.second is None else (self.first, self.second)


@dataclass(frozen=True, kw_only=True)
class Section(Generic[SettingsT]):
    """Entrants who are paired and ranked together. The order of `entrants` and `boards` has no effect.

    An entrant with no board in a round was absent, or had not yet entered. A bye or an absence can be given
    for a round that is not yet paired. It counts once the round is paired, unless that gives them a board.
    """

    entrants: Sequence[Entrant]
    boards: Sequence[Board] = ()
    rounds: int
    settings: SettingsT
    scoring: Scoring = field(default_factory=Scoring)
    tiebreaks: Sequence[str] = ()
    # The initial colour, which is drawn by lot before round 1.
    top_seed_moves_first: bool = True
    # A number drawn once for the section. It stands in for every later drawing of lots.
    lot: int = 0
    # This picks the edition of FIDE's tie-break rules. None is the newest.
    starts_on: date | None = None

    @cached_property
    def entrants_by_id(self) -> Mapping[int, Entrant]:
        return {entrant.id: entrant for entrant in self.entrants}

    @cached_property
    def seeds(self) -> Sequence[Entrant]:
        """The entrants by starting number."""
        return sorted(self.entrants, key=lambda entrant: (entrant.starting_number, entrant.id))

    @cached_property
    def rounds_paired(self) -> int:
        """The number of the last round that has been paired, or 0."""
        return max((board.round for board in self.boards if board.outcome.is_from_pairing), default=0)


@dataclass(frozen=True)
class PairingRequest:
    """The round to pair, and what the arbiter has decided about it."""

    round: int
    # Those who are away, besides any who have a bye or an absence among the section's boards.
    absent: Collection[int] = ()
    # These are kept even if they break a rule.
    fixed_pairs: Sequence[Pair] = ()
    fixed_bye: int | None = None
    # In either order of colours.
    forbidden_pairs: Collection[Pair] = ()
    # Whether a Keizer or a McMahon may make the fewest rematches needed, instead of refusing.
    allow_rematches: bool = False
    # In seconds. Only a Swiss can take long enough to need it.
    time_limit: float = 120
