"""Reads a stored section into the plain `Section` that the systems take."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from games.models import Status
from games.terms import Result
from tournaments.class_limits import count_rank
from tournaments.models import Pairing, Round, Section
from tournaments.systems import sections as plain
from tournaments.systems.outcomes import Outcome
from tournaments.systems.settings import Scoring

Snapshot = plain.Section[Any]

OUTCOME_OF_RESULT: dict[str, Outcome] = {
    Result.FIRST_WON: Outcome.FIRST_WON,
    Result.DRAW: Outcome.DRAW,
    Result.SECOND_WON: Outcome.SECOND_WON,
}
RESULT_OF_OUTCOME = {outcome: result for result, outcome in OUTCOME_OF_RESULT.items()}
_SWAPPED = {
    Outcome.FIRST_WON: Outcome.SECOND_WON,
    Outcome.FIRST_FORFEITED: Outcome.SECOND_FORFEITED,
    Outcome.ONLY_FIRST_DREW: Outcome.ONLY_SECOND_DREW,
}
_SWAPPED |= {other: one for one, other in _SWAPPED.items()}


class StoredBoard(NamedTuple):
    """A `Pairing` as it stands. `board` has the entrants in the order in which they really moved."""

    id: int
    number: int
    board: plain.Board
    game_id: int | None
    # The game's `Status`, or empty.
    status: str


def swap_outcome(outcome: Outcome) -> Outcome:
    """Return the same outcome with the entrants in the other order."""
    return _SWAPPED.get(outcome, outcome)


def read_boards(pairings: QuerySet[Pairing]) -> list[StoredBoard]:
    """Return each pairing with the outcome that counts, by round and board, in one query."""
    rows = pairings.order_by("round__number", "number", "pk").values(
        *("pk", "number", "round__number", "first", "second", "outcome", "handicap", "game"),
        *("first__player", "second__player", "game__first", "game__second"),
        *("game__status", "game__result", "game__friendly"),
    )
    return [
        StoredBoard(row["pk"], row["number"], _build_board(row), row["game"], row["game__status"] or "")
        for row in rows
    ]


def read_board(pairing: Pairing) -> StoredBoard:
    return read_boards(Pairing.objects.filter(pk=pairing.pk))[0]


def _build_board(row: Any) -> plain.Board:
    """Return a pairing's board. Its game decides the colours and, once it is confirmed, the outcome."""
    first, second, handicap, outcome = row["first"], row["second"], row["handicap"], Outcome(row["outcome"])
    paired, played = (row["first__player"], row["second__player"]), (row["game__first"], row["game__second"])
    if played == paired[::-1]:
        first, second, handicap, outcome = second, first, -handicap, swap_outcome(outcome)
    # A correction can put another player in the game, which then says nothing about this board.
    is_their_game = set(played) == set(paired)
    if is_their_game and row["game__status"] == Status.CONFIRMED:
        outcome = OUTCOME_OF_RESULT[row["game__result"]]
    elif (
        outcome in RESULT_OF_OUTCOME
        and row["game"]
        and (row["game__status"] == Status.VOID or not is_their_game)
    ):
        # Only an import stores a played outcome, for the time until its game is accepted.
        outcome = Outcome.NO_RESULT
    return plain.Board(row["round__number"], first, second, outcome, handicap, not row["game__friendly"])


def take_snapshot(section: Section, *, with_draft: bool = False) -> Snapshot:
    """Return the section with its published boards, and the byes and absences given for later rounds."""
    return build_snapshot(section, read_section_boards(section, with_draft=with_draft))


def read_section_boards(section: Section, *, with_draft: bool = False) -> list[StoredBoard]:
    pairings = Pairing.objects.filter(round__section=section)
    in_advance = [outcome for outcome in Outcome if not outcome.is_from_pairing]
    known = Q(round__state=Round.State.PUBLISHED) | Q(outcome__in=in_advance)
    return read_boards(pairings if with_draft else pairings.filter(known))


def build_snapshot(section: Section, boards: Collection[StoredBoard]) -> Snapshot:
    days = list(section.rounds.values_list("day", flat=True))
    entrants = [
        plain.Entrant(
            id=each.pk,
            name=str(each.player),
            starting_number=each.starting_number,
            rating=each.rating,
            first_round=each.first_round,
            last_round=each.last_round,
            rank=count_rank(each.rank),
            correction=each.correction,
            previous_place=each.previous_place,
        )
        for each in section.entrants.select_related("player")
    ]
    return plain.Section(
        entrants=entrants,
        boards=[each.board for each in boards],
        rounds=len(days),
        settings=section.system.settings_class.from_json(section.settings),
        scoring=Scoring.from_json(section.scoring),
        tiebreaks=tuple(section.tiebreaks),
        top_seed_moves_first=section.top_seed_moves_first,
        lot=section.lot,
        starts_on=days[0] if days else None,
    )
