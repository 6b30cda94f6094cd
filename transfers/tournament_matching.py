"""Finds the stored section that a file describes, and what the file has that the section lacks."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q

from accounts.models import Player
from accounts.names import normalize_for_search
from castles.models import Castle
from core.bulk import pack_ids
from formats.tournaments import BoardRecord, EntrantRecord, Mark, TournamentRecord
from formats.writers.trf import NAME_WIDTH
from games.models import Status
from tournaments.models import Entrant, Pairing, Section
from tournaments.snapshots import RESULT_OF_OUTCOME, StoredBoard, read_section_boards, swap_outcome
from tournaments.standings_cache import UNDECIDED
from transfers.imported_players import Roster
from transfers.tournament_inference import read_outcome

# A file that shares no round with a section continues it only if it starts within this time.
_LONGEST_SEASON = timedelta(days=330)


@dataclass
class FiledSection:
    """A completed record with its players and its games."""

    name: str
    record: TournamentRecord
    # By name.
    players: Mapping[str, Player]
    game_ids: dict[BoardRecord, int] = field(default_factory=dict)

    def get_player_ids(self, board: BoardRecord) -> list[int]:
        """Return the ids of a board's players. A player who is not stored yet has 0."""
        return [self.players[name].pk or 0 for name in board.names]


@dataclass
class Difference:
    """What a file would change in a section. Nothing that is decided there is changed."""

    entrants: list[EntrantRecord] = field(default_factory=list)
    boards: list[BoardRecord] = field(default_factory=list)
    # The stored boards that the file has too.
    same: dict[BoardRecord, StoredBoard] = field(default_factory=dict)
    # Among those: the ones that get their result from the file, and the ones that only lack their game.
    results: list[BoardRecord] = field(default_factory=list)
    without_game: list[BoardRecord] = field(default_factory=list)
    # The section has another opponent or another result.
    conflicts: list[BoardRecord] = field(default_factory=list)


def recognise_entrants(castle: Castle, roster: Roster, record: TournamentRecord) -> None:
    """Make the file's unknown names mean the entrants of the tournament of its name, where they are alike.

    A federation's file drops accents and commas, and a TRF cuts long names short.
    """
    entries = Entrant.objects.filter(section__tournament__in=_list_named_tournaments(castle, record.event))
    named = [roster.find_known_player(each.name) for each in record.entrants]
    alike: defaultdict[str, set[Player]] = defaultdict(set)
    for entrant in entries.filter(player__gone="").select_related("player"):
        if entrant.player not in named:
            for spelling in entrant.player.name, entrant.player.name[:NAME_WIDTH]:
                alike[_simplify(spelling)].add(entrant.player)
    for each in record.entrants:
        if len(players := alike[_simplify(each.name)]) == 1 and not roster.is_known(each.name):
            with suppress(ValidationError):
                roster.recognise(each.name, players.pop())


def _simplify(name: str) -> str:
    return " ".join(re.findall(r"[a-z0-9]+", normalize_for_search(name)))


def _list_named_tournaments(castle: Castle, title: str) -> list[int]:
    """Return the ids of those that a file's title names. An export can add a section or a town."""
    starts = {_simplify(title[: each.start()]) for each in re.finditer("[:,]|$", title)} - {""}
    return [pk for pk, name in castle.tournaments.values_list("pk", "name") if _simplify(name) in starts]


def find_section(castle: Castle, filed: FiledSection) -> Section | None:
    """Return the section that has most of the file's games or, under the file's name, continues in it."""
    sections = Section.objects.filter(
        tournament__castle=castle, tournament__discipline=filed.record.discipline
    ).select_related("tournament__castle")
    linked = Pairing.objects.filter(game__in=pack_ids(filed.game_ids.values()))
    with_games = Counter(linked.values_list("round__section", flat=True))
    names = Q(tournament__in=_list_named_tournaments(castle, filed.name))
    # A section with no entrants fits any file of its name, so it is tried last.
    has_entrants = Exists(Entrant.objects.filter(section=OuterRef("pk")))
    for section in sections.filter(names | Q(pk__in=list(with_games))).order_by(has_entrants.desc(), "-pk"):
        has_most_games = 2 * with_games[section.pk] > len(filed.record.boards)
        if has_most_games or _is_same_section(section, filed, shares_games=section.pk in with_games):
            return section
    return None


def _is_same_section(section: Section, filed: FiledSection, *, shares_games: bool) -> bool:
    record, pairs = (
        filed.record,
        Pairing.objects.published().filter(round__section=section).exclude(second=None),
    )
    stored = {
        (number, frozenset(ids))
        for number, *ids in pairs.values_list("round__number", "first__player", "second__player")
    }
    own = {(board.round, frozenset(filed.get_player_ids(board))) for board in record.boards if board.is_pair}
    common = {number for number, _ids in stored} & {number for number, _ids in own}
    stored, own = ({each for each in boards if each[0] in common} for boards in (stored, own))
    agrees = 2 * len(stored & own) >= min(len(stored), len(own))
    if shares_games and common:
        return agrees
    days = dict(section.rounds.exclude(day=None).values_list("number", "day"))
    first = min(common, default=1)
    ours, theirs = days.get(first), record.days.get(first, record.starts_on)
    if common:
        # A weekly event can have the same name and the same pairs every time.
        return agrees and (ours is None or theirs is None or ours == theirs)
    if not record.rounds_paired and ours != theirs and section.find_next_round() is None:
        # A list of entrants cannot continue a section that is over.
        return False
    entered = set(section.entrants.values_list("player", flat=True))
    known = sum(player.pk in entered for player in filed.players.values())
    is_near = ours is None or theirs is None or abs(theirs - ours) < _LONGEST_SEASON
    return is_near and 2 * known >= min(len(entered), len(filed.players))


def compare_with_section(section: Section | None, filed: FiledSection) -> Difference:
    """Return what the file has that the section lacks. With no section, that is everything."""
    players = dict(section.entrants.values_list("pk", "player")) if section else {}
    published = section.count_published_rounds() if section else 0
    seats = {
        (stored.board.round, players[entrant]): stored
        for stored in (read_section_boards(section) if section else ())
        for entrant in stored.board.entrants
    }
    entered, paired = set(players.values()), filed.record.rounds_paired
    found = Difference([each for each in filed.record.entrants if filed.players[each.name].pk not in entered])
    for board in filed.record.boards:
        ids = filed.get_player_ids(board)
        taken = [seats[board.round, pk] for pk in ids if (board.round, pk) in seats]
        if not board.is_pair:
            if _is_new_bye(board, taken, paired=paired, published=published):
                found.boards.append(board)
        elif not taken or board.round > published:
            found.boards.append(board)
        elif {players[each] for each in taken[0].board.entrants} == set(ids):
            _compare_board(found, board, taken[0], is_swapped=players[taken[0].board.first] != ids[0])
        else:
            found.conflicts.append(board)
    return found


def _is_new_bye(board: BoardRecord, taken: list[StoredBoard], *, paired: int, published: int) -> bool:
    """Return whether to store a file's bye or absence. `taken` is what its entrant has in that round.

    The file has `paired` rounds, and the section `published` ones.
    """
    if taken:
        # A round that the file pairs overrides what was given in advance.
        return published < board.round <= paired and taken[0].board.outcome != read_outcome(board)
    if board.round <= paired:
        # In a paired round, having no row means absence.
        return board.marks != (Mark.ABSENCE,)
    # Nobody can have the pairing bye of a round that is still to be paired.
    return board.round > published and board.marks != (Mark.PAIRING_BYE,)


def _compare_board(found: Difference, board: BoardRecord, stored: StoredBoard, *, is_swapped: bool) -> None:
    found.same[board] = stored
    outcome = swap_outcome(read_outcome(board)) if is_swapped else read_outcome(board)
    if outcome in UNDECIDED:
        return
    if stored.board.outcome in UNDECIDED:
        if stored.status in ("", Status.UNREPORTED):
            found.results.append(board)
    elif stored.board.outcome != outcome:
        found.conflicts.append(board)
    elif outcome in RESULT_OF_OUTCOME and stored.game_id is None:
        found.without_game.append(board)
