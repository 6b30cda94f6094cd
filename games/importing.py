"""Enters a file's games as one ruling: all of them, or none."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import require_organizer
from castles.audit import Action, log
from castles.locks import lock_castle
from castles.models import Castle
from games.files.records import BadRowsError, LevelRecord, Problem, Record
from games.models import Game, Import, Statement, Status
from games.planning import Lookalikes, Plan, Row, plan_import
from games.roster import Roster, SameAs, name_key
from games.terms import SCORES, Terms
from ratings import levels, pending
from ratings.bulk import chunks, insert_rows, new_ids
from ratings.engine.rules import Played, to_micros
from ratings.models import StartingLevel

_TERMS = [
    "discipline",
    "first_id",
    "second_id",
    "played_at",
    "colours_known",
    "friendly",
    "handicap",
    "komi",
    "board_size",
]
_GAME = [*_TERMS, "result", "id", "castle_id", "status", "day", "event", "is_called_off"]
_STATEMENT = [
    *_TERMS,
    "result",
    "game_id",
    "kind",
    "key",
    "first_name_key",
    "second_name_key",
    "is_open",
    "awaits_first",
    "awaits_second",
    "by_id",
    "at",
    "batch_id",
    "reason",
]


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
    """With no actor, it is the host on the command line. The ratings follow when bulk changes are drained."""
    roster = _roster(actor, castle, same_as)
    plan = plan_import(castle, roster, records, lookalikes)
    if plan.rejected and not leave_out_rejected:
        raise BadRowsError(plan.rejected)
    summary = Summary(
        len(plan.new), plan.skipped, len(plan.rejected), warnings=list(warnings_of(plan, roster))
    )
    advance(len(records) - len(plan.new))
    if not plan.new and not plan.twins:
        return summary

    batch = summary.batch = _start_batch(actor, castle, roster, summary)
    summary.warnings += _take_up_disciplines(castle, plan.new)
    for row, game in plan.twins.items():
        game.record.create(
            kind=Statement.Kind.MATCH, by=actor, batch=batch, key=row.identity, **vars(row.terms)
        )
    rated: defaultdict[str, list[Played]] = defaultdict(list)
    for chunk in chunks(plan.new):
        summary.waiting += _enter(batch, roster, chunk, rated)
        advance(len(chunk))
    for discipline, games in rated.items():
        pending.games_imported(discipline, games)
    return summary


@transaction.atomic
def import_levels(
    *, actor: Player | None, castle: Castle, records: list[LevelRecord], same_as: SameAs | None = None
) -> Summary:
    roster = _roster(actor, castle, same_as)
    rows, problems = plan_levels(roster, records)
    if problems:
        raise BadRowsError(problems)
    summary = Summary()
    batch = summary.batch = _start_batch(actor, castle, roster, summary)
    warning = _("The level of %s was not imported: it is theirs to choose, or was chosen already.")
    for discipline in {record.discipline for _player, record in rows}:
        wanted = {player: record.level for player, record in rows if record.discipline == discipline}
        stored = StartingLevel.objects.filter(discipline=discipline, player__memberships__castle=castle)
        before = {each.player_id: [each.rating, each.rank] for each in stored}
        summary.warnings += (warning % player for player in levels.import_levels(discipline, wanted))
        batch.old_levels[discipline] = {player.pk: before.get(player.pk) for player in wanted}
    batch.save()
    return summary


def plan_levels(
    roster: Roster, records: list[LevelRecord]
) -> tuple[list[tuple[Player, LevelRecord]], list[Problem]]:
    found: dict[tuple[str, int], tuple[Player, LevelRecord]] = {}
    problems = []
    for record in records:
        try:
            player = roster.player(record.player)
            # A new player has no id yet, and the roster gives the same object each time.
            earlier = found.setdefault((record.discipline, player.pk or -id(player)), (player, record))[1]
            if earlier.level != record.level:
                raise ValidationError(_("line %d gives this player another level") % earlier.line)
        except ValidationError as error:
            problems.append(Problem(record.line, " ".join(error.messages), record.part))
    return list(found.values()), problems


def warnings_of(plan: Plan, roster: Roster) -> Iterator[str]:
    if plan.not_played:
        left_out = _(
            "Byes, forfeits and games with no result are left out: %(count)d, the first on line %(line)d."
        )
        yield left_out % {"count": len(plan.not_played), "line": plan.not_played[0].line}
    for game in plan.twins.values():
        if not game.is_decided:
            yield _("Game %d was reported live, and is still not confirmed.") % game.pk
    for name in roster.shared_names:
        yield _("Two members are called %s. The file means the one that it meant before.") % name


def count_waiting(importer: Player, roster: Roster, rows: list[Row]) -> int:
    """How many of these a player would have to accept."""
    return sum(
        any(_must_accept(importer, roster, row.terms, each) for each in row.terms.players) for row in rows
    )


def _roster(actor: Player | None, castle: Castle, same_as: SameAs | None) -> Roster:
    lock_castle(castle)
    if actor:
        require_organizer(actor, castle)
    return Roster(castle, same_as)


def _start_batch(actor: Player | None, castle: Castle, roster: Roster, summary: Summary) -> Import:
    batch = castle.imports.create(by=actor, games=summary.games)
    roster.save(batch)
    batch.new_players = [each.pk for each in roster.new_players]
    batch.save(update_fields=["new_players"])
    summary.new_players = len(roster.new_players)
    log(castle, actor, Action.IMPORTED)
    return batch


def _take_up_disciplines(castle: Castle, rows: list[Row]) -> Iterator[str]:
    for discipline in dict.fromkeys(row.terms.discipline for row in rows):
        if discipline not in castle.disciplines:
            castle.disciplines.append(discipline)
            castle.save(update_fields=["disciplines"])
            yield _("%(castle)s plays %(game)s too now.") % {"castle": castle, "game": discipline}


def _enter(batch: Import, roster: Roster, rows: list[Row], rated: dict[str, list[Played]]) -> int:
    """Says how many wait to be accepted. It writes plain rows: making models would take most of the time."""
    stamp, castle = connection.ops.adapt_datetimefield_value, batch.castle
    time_of = cache(lambda moment: (stamp(moment), castle.day_of(moment).isoformat(), to_micros(moment)))
    signed = batch.by_id, stamp(batch.at), batch.pk, ""
    games: list[Sequence[Any]] = []
    statements: list[Sequence[Any]] = []
    waiting = 0
    for row, game_id in zip(rows, new_ids(Game, len(rows)), strict=True):
        terms, event = row.terms, row.record.event
        awaits = [_must_accept(batch.by, roster, terms, player) for player in terms.players]
        waits, (played_at, day, micros), ids = (
            any(awaits),
            time_of(terms.played_at),
            (terms.first.pk, terms.second.pk),
        )
        shared = terms.discipline, *ids, played_at, terms.colours_known, terms.friendly, *terms.odds
        result, status = ("", Status.WAITING.value) if waits else (str(terms.result), Status.CONFIRMED.value)
        games.append((*shared, result, game_id, castle.pk, status, day, event, False))
        statements.append(
            (
                *shared,
                str(terms.result),
                game_id,
                Statement.Kind.IMPORT.value,
                row.identity,
                name_key(row.record.first),
                name_key(row.record.second),
                waits,
                *awaits,
                *signed,
            )
        )
        waiting += waits
        if not waits and not terms.friendly:
            played = Played(
                micros,
                game_id,
                *ids,
                SCORES[terms.result],
                terms.colours_known,
                terms.handicap,
                terms.komi,
                terms.board_size,
                castle.pk,
                event or day,
            )
            rated[terms.discipline].append(played)
    insert_rows(Game, _GAME, games)
    insert_rows(Statement, _STATEMENT, statements)
    return waiting


def _must_accept(importer: Player | None, roster: Roster, terms: Terms, player: Player) -> bool:
    if not player.has_voice or (importer and importer.acts_for(player)):
        return False
    if importer and any(importer.acts_for(each) for each in terms.players):
        return True
    membership = roster.memberships.get(player.pk)
    return membership is None or not membership.covers(terms.played_at)
