"""Enters a file's games as one ruling: all of them, or none."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import require_open, require_organizer
from castles.audit_log import Action, log_action
from castles.locks import block_merges, lock_castle
from castles.models import Castle, Notice
from castles.notices import get_readers, notify_readers
from core.bulk import insert_dicts, pack_ids, reserve_ids, split_into_chunks
from formats.records import BadRowsError, LevelRecord, Record
from games.models import Game, Import, Statement, Status
from games.played import make_played
from games.terms import Terms
from ratings import imported_levels, pending_changes
from ratings.engine.rules import Played
from ratings.models import StartingLevel
from transfers.duplicate_rows import Doubt
from transfers.import_plan import Lookalikes, Plan, plan_import, plan_levels
from transfers.player_names import Roster, SameAs, make_name_key
from transfers.row_identity import Row


@dataclass
class Summary:
    games: int = 0
    skipped: int = 0
    rejected: int = 0
    # Among `games`: those that a player has still to accept.
    waiting: int = 0
    new_players: int = 0
    warnings: list[str] = field(default_factory=list)
    batch: Import | None = None
    levels: int = 0
    doubts: Counter[Doubt] = field(default_factory=Counter)


@transaction.atomic
def import_games(
    *,
    actor: Player | None,
    castle: Castle,
    records: Sequence[Record],
    lookalikes: Lookalikes = "ask",
    same_as: SameAs | None = None,
    leave_out_rejected: bool = False,
    advance: Callable[[int], None] = lambda count: None,
) -> Summary:
    """Enter the new games, for an organizer or, with no actor, the host on the command line.

    The ratings follow when bulk changes are drained. Raises BadRowsError for rejected rows, unless they are
    to be left out, and ValidationError if the Castle is closed.
    """
    roster = _lock_roster(actor, castle, same_as)
    plan = plan_import(castle, actor, roster, records, lookalikes)
    if plan.rejected and not leave_out_rejected:
        raise BadRowsError(plan.rejected)
    summary = Summary(len(plan.new), plan.skipped, len(plan.rejected), doubts=plan.doubts)
    summary.warnings = [*_left_out(plan), *list_plan_warnings(plan), *_shared_names(roster)]
    advance(len(records) - len(plan.new))
    if not plan.new and not plan.matches:
        return summary

    batch = summary.batch = _start_batch(actor, castle, roster, summary)
    summary.warnings += _take_up_disciplines(castle, plan.new)
    signed = {"kind": Statement.Kind.MATCH, "by": actor, "batch": batch}
    matches = (
        Statement(game_id=match.game_id, key=row.identity, **signed, **row.terms.as_fields())
        for row, match in plan.matches.items()
    )
    Statement.objects.bulk_create(matches, batch_size=1000)
    rated: defaultdict[str, list[Played]] = defaultdict(list)
    awaited: set[Player] = set()
    for chunk in split_into_chunks(plan.new):
        summary.waiting += _enter(batch, roster, chunk, rated, awaited)
        advance(len(chunk))
    for discipline, games in rated.items():
        pending_changes.queue_imported_games(discipline, games)
    notify_readers(get_readers(awaited), Notice.Kind.IMPORT, "to_accept", apart_from=actor, castle=castle)
    return summary


@transaction.atomic
def import_levels(
    *,
    actor: Player | None,
    castle: Castle,
    records: list[LevelRecord],
    same_as: SameAs | None = None,
    leave_out_rejected: bool = False,
) -> Summary:
    """Set the starting levels that are nobody's own choice. It is allowed, and raises, as `import_games`."""
    roster = _lock_roster(actor, castle, same_as)
    plan = plan_levels(roster, records)
    if plan.rejected and not leave_out_rejected:
        raise BadRowsError(plan.rejected)
    warning = _("The level of %s was not imported: it is theirs to choose, or was chosen already.")
    summary = Summary(skipped=plan.skipped, rejected=len(plan.rejected))
    summary.warnings = [
        *(warning % player for player, _record in plan.not_ours_to_set),
        *_shared_names(roster),
    ]
    if not plan.new:
        return summary

    batch = summary.batch = _start_batch(actor, castle, roster, summary)
    for discipline in {record.discipline for _player, record in plan.new}:
        wanted = {player: record.level for player, record in plan.new if record.discipline == discipline}
        stored = StartingLevel.objects.filter(
            discipline=discipline, player__in=pack_ids(p.pk for p in wanted)
        )
        before = {each.player_id: [each.rating, each.rank] for each in stored}
        changed = wanted.keys() - imported_levels.set_imported_levels(discipline, wanted)
        batch.old_levels[discipline] = {player.pk: before.get(player.pk) for player in changed}
        summary.levels += len(changed)
    batch.save()
    return summary


def list_plan_warnings(plan: Plan) -> Iterator[str]:
    """Yield what both the page and the command say about a file, beyond its counts."""
    for castle, count in Counter(game.castle for game in plan.elsewhere.values()).items():
        warning = _(
            "Games skipped because a player has them at %(castle)s already: %(count)d. "
            "Ratings span Castles, so they would count twice."
        )
        yield warning % {"castle": castle, "count": count}
    for lookalike in plan.lookalikes.values():
        if lookalike.is_open:
            yield _("Game %d was reported live, and is still not confirmed.") % lookalike.game_id
        elif lookalike.doubt == Doubt.DIFFERS:
            yield _("Game %d stays as it is. If the file is right, correct the game.") % lookalike.game_id


def _left_out(plan: Plan) -> Iterator[str]:
    if plan.not_played:
        warning = _(
            "Byes, forfeits and games with no result are left out: %(count)d, the first on line %(line)d."
        )
        yield warning % {"count": len(plan.not_played), "line": plan.not_played[0].line}
    if undated := len(plan.lookalikes) - len(plan.matches):
        warning = _(
            "Rows with no date that an earlier import had are skipped: %d. "
            "If they are other games, give --lookalikes add."
        )
        yield warning % undated


def _shared_names(roster: Roster) -> Iterator[str]:
    warning = _("Several members are called %(name)s. The file means %(player)s, as it did before.")
    for shared in roster.shared_names.values():
        if shared.meant_before:
            yield warning % {"name": shared.name, "player": shared.meant_before}


def count_waiting(importer: Player, roster: Roster, rows: list[Row]) -> int:
    """How many of these a player would have to accept."""
    return sum(
        any(_must_accept(importer, roster, row.terms, each) for each in row.terms.players) for row in rows
    )


def _lock_roster(actor: Player | None, castle: Castle, same_as: SameAs | None) -> Roster:
    lock_castle(castle)
    block_merges(castle, *filter(None, [actor]))
    castle.refresh_from_db(fields=["is_closed", "disciplines"])
    if actor:
        require_organizer(actor, castle)
    require_open(castle)
    return Roster(castle, same_as)


def _start_batch(actor: Player | None, castle: Castle, roster: Roster, summary: Summary) -> Import:
    batch = castle.imports.create(by=actor, games=summary.games)
    roster.save(batch)
    batch.new_players = [each.pk for each in roster.new_players]
    batch.save(update_fields=["new_players"])
    summary.new_players = len(roster.new_players)
    log_action(castle, actor, Action.IMPORTED)
    return batch


def _take_up_disciplines(castle: Castle, rows: list[Row]) -> Iterator[str]:
    for discipline in dict.fromkeys(row.terms.discipline for row in rows):
        if discipline not in castle.disciplines:
            castle.disciplines.append(discipline)
            castle.save(update_fields=["disciplines"])
            yield _("%(castle)s plays %(game)s too now.") % {"castle": castle, "game": discipline}


def _enter(
    batch: Import, roster: Roster, rows: list[Row], rated: dict[str, list[Played]], awaited: set[Player]
) -> int:
    """Add to `rated` and `awaited`, and return how many games wait to be accepted.

    It writes plain rows: making models would take most of the time.
    """
    games, statements = [], []
    for row, game_id in zip(rows, reserve_ids(Game, len(rows)), strict=True):
        terms = row.terms.as_columns()
        awaits = [_must_accept(batch.by, roster, row.terms, player) for player in row.terms.players]
        waits = any(awaits)
        game = terms | {
            "id": game_id,
            "castle_id": batch.castle_id,
            "result": "" if waits else row.terms.result,
            "status": Status.WAITING.value if waits else Status.CONFIRMED.value,
            "day": batch.castle.day_of(row.terms.played_at),
            "event": row.record.event,
        }
        ruling = terms | {
            "game_id": game_id,
            "kind": Statement.Kind.IMPORT.value,
            "by_id": batch.by_id,
            "at": batch.at,
            "batch_id": batch.pk,
            "key": row.identity,
            "first_name_key": make_name_key(row.record.first),
            "second_name_key": make_name_key(row.record.second),
            "is_undated": row.record.is_undated,
            "is_open": waits,
            "awaits_first": awaits[0],
            "awaits_second": awaits[1],
        }
        games.append(game)
        statements.append(ruling)
        awaited.update(compress(row.terms.players, awaits))
        if not waits and not row.terms.friendly:
            rated[row.terms.discipline].append(make_played(game))
    insert_dicts(Game, games)
    insert_dicts(Statement, statements)
    return sum(1 for ruling in statements if ruling["is_open"])


def _must_accept(importer: Player | None, roster: Roster, terms: Terms, player: Player) -> bool:
    if not player.has_voice or (importer and importer.acts_for(player)):
        return False
    if importer and any(importer.acts_for(each) for each in terms.players):
        return True
    membership = roster.memberships.get(player.pk)
    return membership is None or not membership.covers(terms.played_at)
