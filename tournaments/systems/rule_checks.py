"""The rules that a round can break, each as a function that yields breaches. Systems choose among them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from core.coded_errors import Message
from tournaments.systems.cards import Card, find_last_games, make_cards_before
from tournaments.systems.colours import MOST_IMBALANCE, Colour, count_imbalance, list_colours
from tournaments.systems.errors import WarningCode
from tournaments.systems.outcomes import Outcome
from tournaments.systems.sections import Board, Pair, Section
from tournaments.systems.settings import Settings


@dataclass(frozen=True)
class Breach:
    """A warning that a round breaks a rule. `message.code` is a WarningCode."""

    message: Message
    entrants: tuple[int, ...]


class Draft:
    """A round that is being checked."""

    def __init__(self, section: Section[Settings], round_: int) -> None:
        self.section, self.round = section, round_
        self.boards = sorted(
            (board for board in section.boards if board.round == round_), key=lambda board: board.first
        )
        self.pairs = [(board.first, board.second) for board in self.boards if board.second is not None]
        self.byes = [board.first for board in self.boards if board.outcome is Outcome.PAIRING_BYE]

    @cached_property
    def cards(self) -> Mapping[int, Card]:
        """The cards of the earlier rounds."""
        return make_cards_before(self.section, self.round)

    def make_breach(self, code: WarningCode, entrants: Sequence[int], **values: object) -> Breach:
        """Return a breach, with one entrant's name as `name`, or a pair's as `first` and `second`."""
        names = (self.section.entrants_by_id[id_].name for id_ in entrants)
        keys = ["name"] if len(entrants) == 1 else ["first", "second"]
        return Breach(Message(code, dict(zip(keys, names, strict=False)) | values), tuple(entrants))


def check_attendance(draft: Draft) -> Iterator[Breach]:
    """Yield a breach for each entrant who is to play but is not entered, or is entered but has no board."""
    on_a_board = {id_ for board in draft.boards for id_ in board.entrants}
    to_play = {id_ for board in draft.boards if _is_to_happen_now(board) for id_ in board.entrants}
    for id_, entrant in sorted(draft.section.entrants_by_id.items()):
        if entrant.is_in_round(draft.round) and id_ not in on_a_board:
            yield draft.make_breach(WarningCode.LEFT_OUT, [id_])
        elif not entrant.is_in_round(draft.round) and id_ in to_play:
            yield draft.make_breach(WarningCode.NOT_ENTERED, [id_])


def _is_to_happen_now(board: Board) -> bool:
    return board.outcome in (Outcome.NO_RESULT, Outcome.PAIRING_BYE)


def check_forbidden_pairs(draft: Draft, forbidden: Collection[Pair]) -> Iterator[Breach]:
    for pair in draft.pairs:
        if pair in forbidden or pair[::-1] in forbidden:
            yield draft.make_breach(WarningCode.FORBIDDEN_PAIR, pair)


def check_rematches(draft: Draft, *, since_round: int = 1) -> Iterator[Breach]:
    for first, second in draft.pairs:
        met_in = find_last_games(draft.cards[first]).get(second)
        if met_in and met_in >= since_round:
            yield draft.make_breach(WarningCode.REMATCH, (first, second), round=met_in)


def check_colours(draft: Draft, pairs: Sequence[Pair]) -> Iterator[Breach]:
    """Yield a breach for each third colour running, and for each imbalance that grows past the limit."""
    for pair in pairs:
        for id_, colour in zip(pair, Colour, strict=True):
            before = list_colours(draft.cards[id_])
            if before[-2:] == [colour, colour]:
                yield draft.make_breach(WarningCode.COLOUR_THREE_TIMES, [id_])
            if abs(count_imbalance([*before, colour])) > max(MOST_IMBALANCE, abs(count_imbalance(before))):
                yield draft.make_breach(WarningCode.COLOUR_IMBALANCE, [id_])
