"""What a federation would refuse in a section's file, or would rate wrongly. None of it stops an export."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from accounts.models import Player
from formats.writers import egd, trf
from tournaments.exports import EGD, FESA, TRF, ExportFormat
from tournaments.federation_files import can_be_rated
from tournaments.federation_ids import Federation, get_entrants_ids
from tournaments.models import Entrant, Section
from tournaments.standings_cache import UNDECIDED, Table, get_table
from tournaments.systems.cards import make_cards
from tournaments.systems.trf_rows import is_scored_as_marked


@dataclass(frozen=True)
class ExportProblem:
    code: str
    message: str
    # Where it is put right, if in one place: at a player's ids, an entry or a board.
    player: Player | None = None
    entrant: Entrant | None = None
    board_id: int | None = None


def list_export_problems(section: Section, format_: ExportFormat) -> list[ExportProblem]:
    """Return the section's problems, then those of its boards, then those of its entrants by name."""
    if format_.federation is None:
        return []
    table = get_table(section)
    entrants = list(section.entrants.select_related("player").order_by("player__search_name", "pk"))
    return [
        *_check_section(section, table, format_),
        *_check_boards(table, format_),
        *_check_ids(section, entrants, format_.federation),
        *_check_entries(entrants, format_),
    ]


def _check_section(section: Section, table: Table, format_: ExportFormat) -> Iterator[ExportProblem]:
    snapshot = table.snapshot
    if table.published_rounds < snapshot.rounds:
        message = _("Only %(published)d of the %(rounds)d rounds have been paired.")
        values = {"published": table.published_rounds, "rounds": snapshot.rounds}
        yield ExportProblem("unfinished", message % values)
    if format_ is EGD and section.tournament.board_size not in (None, 0, 19):
        yield ExportProblem("small_board", _("The EGD rates only games on a 19×19 board."))
    if format_ is TRF:
        lines = [line for card in make_cards(snapshot, snapshot.rounds_paired).values() for line in card]
        if not all(is_scored_as_marked(line, snapshot.scoring) for line in lines):
            message = _(
                "A bye or a forfeit scores what a TRF has no mark for, so its points will not add up."
            )
            yield ExportProblem("unusual_scoring", message)


def _check_boards(table: Table, format_: ExportFormat) -> Iterator[ExportProblem]:
    for stored in table.boards:
        board = stored.board
        values = {"round": board.round, "board": stored.number}
        if board.outcome in UNDECIDED:
            message = _("Board %(board)d of round %(round)d has no confirmed result.")
            yield ExportProblem("no_result", message % values, board_id=stored.id)
        elif format_ is not TRF and board.outcome.results[0].is_played and not can_be_rated(board):
            message = _("Board %(board)d of round %(round)d cannot be rated, and is written as not played.")
            yield ExportProblem("not_rated", message % values, board_id=stored.id)


def _check_ids(section: Section, entrants: list[Entrant], federation: Federation) -> Iterator[ExportProblem]:
    ids = get_entrants_ids(section, federation)
    holders = Counter(ids.values())
    for entrant in entrants:
        values = {"name": entrant, "federation": federation.label}
        # FESA knows players by their names.
        if entrant.pk not in ids and federation != Federation.FESA:
            message = _("%(name)s has no %(federation)s id.")
            yield ExportProblem("no_id", message % values, player=entrant.player)
        elif holders[ids.get(entrant.pk, "")] > 1:
            message = _("%(name)s has the same %(federation)s id as another entrant.")
            yield ExportProblem("shared_id", message % values, player=entrant.player)


def _check_entries(entrants: list[Entrant], format_: ExportFormat) -> Iterator[ExportProblem]:
    namesakes = Counter(entrant.player.search_name for entrant in entrants)
    for entrant in entrants:
        name = str(entrant)
        if len(name.replace(",", " ").split()) < 2:
            yield ExportProblem("one_name", _("%(name)s needs a surname and a given name.") % {"name": name})
        if format_ is TRF and len(name) > trf.NAME_WIDTH:
            message = _("The name %(name)s is cut to %(most)d characters.")
            yield ExportProblem("long_name", message % {"name": name, "most": trf.NAME_WIDTH})
        if format_ is FESA and namesakes[entrant.player.search_name] > 1:
            yield ExportProblem("namesake", _("Another entrant is also called %(name)s.") % {"name": name})
        if format_ is EGD and not entrant.rank:
            message = _("%(name)s has no rank for this tournament, and is written as %(rank)s.")
            yield ExportProblem("no_rank", message % {"name": name, "rank": egd.NO_RANK}, entrant=entrant)
