"""How a board ended, and what that means for each entrant on it. The values are for storing."""

from enum import StrEnum


class Result(StrEnum):
    """What one entrant got from one round."""

    WIN = "win"
    DRAW = "draw"
    LOSS = "loss"
    FORFEIT_WIN = "forfeit_win"
    FORFEIT_LOSS = "forfeit_loss"
    UNPLAYED_DRAW = "unplayed_draw"
    # The game is postponed, or has no result yet.
    OPEN = "open"
    PAIRING_BYE = "pairing_bye"
    FULL_POINT_BYE = "full_point_bye"
    REQUESTED_BYE = "requested_bye"
    ABSENCE = "absence"
    CLUB_DUTY = "club_duty"
    LATE_ENTRY = "late_entry"
    FREE_ROUND = "free_round"

    @property
    def is_played(self) -> bool:
        return self in (Result.WIN, Result.DRAW, Result.LOSS)


class Outcome(StrEnum):
    """How a board ended."""

    NO_RESULT = "no_result"
    # A draw for pairing, and nothing in the standings.
    POSTPONED = "postponed"
    FIRST_WON = "first_won"
    DRAW = "draw"
    SECOND_WON = "second_won"
    # The one who is named did not turn up, and loses.
    FIRST_FORFEITED = "first_forfeited"
    SECOND_FORFEITED = "second_forfeited"
    BOTH_FORFEITED = "both_forfeited"

    # Arbiters' decisions that files hold: 1-1, 0-0, ½-0 and 0-½ for a game, then ½-½ and 1-1 without one.
    BOTH_WON = "both_won"
    BOTH_LOST = "both_lost"
    ONLY_FIRST_DREW = "only_first_drew"
    ONLY_SECOND_DREW = "only_second_drew"
    UNPLAYED_DRAW = "unplayed_draw"
    BOTH_WON_UNPLAYED = "both_won_unplayed"

    # The rest are for one entrant alone.
    PAIRING_BYE = "pairing_bye"
    # The turn to sit out in a round robin. It scores nothing.
    FREE_ROUND = "free_round"
    FULL_POINT_BYE = "full_point_bye"
    # In a Keizer, this is a notified absence.
    REQUESTED_BYE = "requested_bye"
    ABSENCE = "absence"
    # Playing for the club elsewhere.
    CLUB_DUTY = "club_duty"
    # A round before the entrant's first.
    LATE_ENTRY = "late_entry"

    @property
    def results(self) -> tuple[Result, ...]:
        """The first entrant's result, and then the second's if there is one."""
        return _RESULTS_OF_PAIRS.get(self) or (Result(self.value),)

    @property
    def is_from_pairing(self) -> bool:
        """Whether pairing the round makes such a board. The other kinds can be known in advance."""
        return self in _RESULTS_OF_PAIRS or self in (Outcome.PAIRING_BYE, Outcome.FREE_ROUND)


_RESULTS_OF_PAIRS = {
    Outcome.NO_RESULT: (Result.OPEN, Result.OPEN),
    Outcome.POSTPONED: (Result.OPEN, Result.OPEN),
    Outcome.FIRST_WON: (Result.WIN, Result.LOSS),
    Outcome.DRAW: (Result.DRAW, Result.DRAW),
    Outcome.SECOND_WON: (Result.LOSS, Result.WIN),
    Outcome.FIRST_FORFEITED: (Result.FORFEIT_LOSS, Result.FORFEIT_WIN),
    Outcome.SECOND_FORFEITED: (Result.FORFEIT_WIN, Result.FORFEIT_LOSS),
    Outcome.BOTH_FORFEITED: (Result.FORFEIT_LOSS, Result.FORFEIT_LOSS),
    Outcome.BOTH_WON: (Result.WIN, Result.WIN),
    Outcome.BOTH_LOST: (Result.LOSS, Result.LOSS),
    Outcome.ONLY_FIRST_DREW: (Result.DRAW, Result.LOSS),
    Outcome.ONLY_SECOND_DREW: (Result.LOSS, Result.DRAW),
    Outcome.UNPLAYED_DRAW: (Result.UNPLAYED_DRAW, Result.UNPLAYED_DRAW),
    Outcome.BOTH_WON_UNPLAYED: (Result.FORFEIT_WIN, Result.FORFEIT_WIN),
}
