"""Each entrant's card: the section's boards from their side, with one line for every round."""

from dataclasses import dataclass
from decimal import Decimal

from core.coded_errors import CodedError
from tournaments.systems.errors import ErrorCode
from tournaments.systems.outcomes import Outcome, Result
from tournaments.systems.sections import Board, Entrant, Section
from tournaments.systems.settings import Scoring, Settings


@dataclass(frozen=True, slots=True)
class CardLine:
    round: int
    result: Result
    opponent: int | None = None
    moves_first: bool = False
    # The ranks of handicap received. It is negative if they were given.
    handicap: int = 0
    rated: bool = True


Card = list[CardLine]


def make_cards(section: Section[Settings], last_round: int, *, open_as_draw: bool = False) -> dict[int, Card]:
    """Return each entrant's card for rounds 1 to `last_round`, by id.

    Raises CodedError if a board names a stranger, or if an entrant is on two boards of one round.
    """
    boards = _index_boards(section, last_round)
    return {
        entrant.id: [
            _make_line(entrant, round_, boards.get((entrant.id, round_)), open_as_draw)
            for round_ in range(1, last_round + 1)
        ]
        for entrant in section.entrants
    }


def make_cards_before(section: Section[Settings], round_: int) -> dict[int, Card]:
    """Return the cards that a round is paired from. A game without a result is a draw on them."""
    return make_cards(section, round_ - 1, open_as_draw=True)


def sum_points(card: Card, scoring: Scoring) -> Decimal:
    return sum((scoring.points_for(line.result) for line in card), Decimal(0))


def find_last_games(card: Card) -> dict[int, int]:
    """Return the round of the latest game against each opponent. A forfeit is no game."""
    return {line.opponent: line.round for line in card if line.opponent is not None and line.result.is_played}


def _index_boards(section: Section[Settings], last_round: int) -> dict[tuple[int, int], Board]:
    """Return the boards by entrant and round. One from pairing replaces a bye that was given in advance."""
    in_advance: dict[tuple[int, int], Board] = {}
    from_pairing: dict[tuple[int, int], Board] = {}
    for board in section.boards:
        if board.round > last_round:
            continue
        index = from_pairing if board.outcome.is_from_pairing else in_advance
        for id_ in board.entrants:
            if id_ not in section.entrants_by_id:
                raise CodedError(ErrorCode.UNKNOWN_ENTRANT, round=board.round)
            if (id_, board.round) in index:
                name = section.entrants_by_id[id_].name
                raise CodedError(ErrorCode.PAIRED_TWICE, name=name, round=board.round)
            index[id_, board.round] = board
    return in_advance | from_pairing


def _make_line(entrant: Entrant, round_: int, board: Board | None, open_as_draw: bool) -> CardLine:
    if board is None:
        return CardLine(round_, Result.LATE_ENTRY if round_ < entrant.first_round else Result.ABSENCE)
    if board.second is None:
        # Withdrawing cancels the byes that the entrant had asked for.
        is_asked_for = board.outcome in (Outcome.REQUESTED_BYE, Outcome.CLUB_DUTY)
        is_cancelled = is_asked_for and entrant.has_left_by(round_)
        return CardLine(round_, Result.ABSENCE if is_cancelled else board.outcome.results[0])
    first_result, second_result = board.outcome.results
    if open_as_draw and first_result is Result.OPEN:
        first_result = second_result = Result.DRAW
    if entrant.id == board.first:
        return CardLine(round_, first_result, board.second, True, board.handicap, board.rated)
    return CardLine(round_, second_result, board.first, False, -board.handicap, board.rated)
