"""Enters a file's games as one ruling: all of them, or none."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime
from typing import Any, Literal

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from accounts.models import Player
from accounts.tokens import digest
from castles.access import require_organizer
from castles.audit import Action, log
from castles.membership import lock_castle
from castles.models import Castle
from games.files.records import BadRowsError, GameRecord, LevelRecord, NotPlayed, Problem
from games.models import Game, Import, Statement, Status
from games.roster import Roster, name_key
from games.terms import Terms, time_played
from ratings import levels, pending
from ratings.bulk import chunks, insert

Kind = Statement.Kind
Lookalikes = Literal["ask", "skip", "add"]


@dataclass
class Summary:
    games: int = 0
    skipped: int = 0
    # Among `games`: those that a player has still to accept.
    waiting: int = 0
    new_players: int = 0
    warnings: list[str] = field(default_factory=list)


@dataclass(eq=False)
class _Row:
    record: GameRecord
    terms: Terms
    identity: str


@transaction.atomic
def import_games(
    *,
    actor: Player | None,
    castle: Castle,
    records: Sequence[GameRecord | NotPlayed],
    lookalikes: Lookalikes = "ask",
    advance: Callable[[int], None] = lambda count: None,
) -> Summary:
    """With no actor, it is the host on the command line. The ratings follow when bulk changes are drained."""
    roster = _roster(actor, castle)
    rows = _without_imported(
        _rows(castle, roster, [each for each in records if isinstance(each, GameRecord)])
    )
    roster.save()
    twins = {} if lookalikes == "add" else _live_twins(castle, rows)
    if twins and lookalikes == "ask":
        cause = _(
            "it looks like game %d, which was reported live. Give --lookalikes skip or --lookalikes add"
        )
        raise BadRowsError(
            [Problem(row.record.line, cause % game.pk, row.record.part) for row, game in twins.items()]
        )

    new = [row for row in rows if row not in twins]
    summary = Summary(len(new), len(records) - len(new), new_players=len(roster.new_players))
    summary.warnings = [*_take_up_disciplines(castle, new), *_warnings(records, twins.values(), roster)]
    advance(summary.skipped)
    if not rows:
        return summary
    batch = Import.objects.create(castle=castle, by=actor)
    insert([_statement(batch, row, Kind.MATCH, game=game) for row, game in twins.items()])
    games: list[Game] = []
    for chunk in chunks(new, 1000):
        games += _enter(batch, roster, chunk)
        advance(len(chunk))
    for discipline in {game.discipline for game in games}:
        rated = (game for game in games if game.is_for_rating and game.discipline == discipline)
        pending.games_imported(discipline, (game.as_played() for game in rated))
    summary.waiting = sum(game.status == Status.WAITING for game in games)
    log(castle, actor, Action.IMPORTED)
    return summary


@transaction.atomic
def import_levels(*, actor: Player | None, castle: Castle, records: list[LevelRecord]) -> Summary:
    roster = _roster(actor, castle)
    found: defaultdict[str, dict[str, tuple[Player, LevelRecord]]] = defaultdict(dict)
    problems: list[Problem] = []
    for record in records:
        with _noting(problems, record):
            row = roster.player(record.player), record
            earlier = found[record.discipline].setdefault(name_key(record.player), row)[1]
            if earlier.level != record.level:
                raise ValidationError(_("line %d gives this player another level") % earlier.line)
    if problems:
        raise BadRowsError(problems)
    roster.save()
    kept = []
    for discipline, rows in found.items():
        kept += levels.import_levels(discipline, {player: each.level for player, each in rows.values()})
    warning = _("The level of %s was not imported: it is theirs to choose, or was chosen already.")
    return Summary(new_players=len(roster.new_players), warnings=[warning % player for player in kept])


def _take_up_disciplines(castle: Castle, rows: list[_Row]) -> Iterator[str]:
    for discipline in dict.fromkeys(row.terms.discipline for row in rows):
        if discipline not in castle.disciplines:
            castle.disciplines.append(discipline)
            castle.save(update_fields=["disciplines"])
            yield _("%(castle)s plays %(game)s too now.") % {"castle": castle, "game": discipline}


def _warnings(
    records: Sequence[GameRecord | NotPlayed], twins: Iterable[Game], roster: Roster
) -> Iterator[str]:
    if lines := [each.line for each in records if isinstance(each, NotPlayed)]:
        left_out = _(
            "Byes, forfeits and games with no result are left out: %(count)d, the first on line %(line)d."
        )
        yield left_out % {"count": len(lines), "line": lines[0]}
    for game in twins:
        if not game.is_decided:
            yield _("Game %d was reported live, and is still not confirmed.") % game.pk
    for name in roster.shared_names:
        yield _("Two members are called %s. The file means the one that it meant before.") % name


def _roster(actor: Player | None, castle: Castle) -> Roster:
    lock_castle(castle)
    if actor:
        require_organizer(actor, castle)
    return Roster(castle)


@contextmanager
def _noting(problems: list[Problem], record: GameRecord | LevelRecord) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        problems.append(Problem(record.line, " ".join(error.messages), record.part))


def _rows(castle: Castle, roster: Roster, records: list[GameRecord]) -> list[_Row]:
    rows: list[_Row] = []
    problems: list[Problem] = []
    seen: Counter[tuple[object, ...]] = Counter()
    for record in records:
        with _noting(problems, record):
            first, second = roster.player(record.first), roster.player(record.second)
            if first == second:
                raise ValidationError(_("A game takes two different players."))
            moment = time_played(castle, record.played_at, any_time_back=True)
            told = record.result, moment, record.colours_known, record.friendly, *record.odds
            terms = Terms(record.discipline, first, second, *told)
            if any(record.odds):
                terms = terms.checked(castle)
            # Made from the row alone, so that it survives correction, voiding, renaming and a new time zone.
            row = (
                record.discipline,
                _as_written(record.played_at),
                name_key(record.first),
                name_key(record.second),
            )
            seen[row] += 1
            rows.append(_Row(record, terms, digest("import", castle.pk, *row, seen[row])))
    if problems:
        raise BadRowsError(problems)
    return rows


def _as_written(moment: date | datetime) -> str:
    return (moment.astimezone(UTC) if isinstance(moment, datetime) and moment.tzinfo else moment).isoformat()


def _without_imported(rows: list[_Row]) -> list[_Row]:
    known: set[str | None] = set()
    for chunk in chunks(row.identity for row in rows):
        known.update(Statement.objects.filter(key__in=chunk).values_list("key", flat=True))
    return [row for row in rows if row.identity not in known]


def _live_twins(castle: Castle, rows: list[_Row]) -> dict[_Row, Game]:
    """Pair rows, one to one, with games that the same two players reported on the same club day."""
    imported = Statement.objects.filter(game=OuterRef("pk"), batch__isnull=False)
    live = castle.games.exclude(Exists(imported)).exclude(status=Status.UNREPORTED).with_claims()
    unpaired: defaultdict[date, list[Game]] = defaultdict(list)
    for game in live.order_by("pk"):
        unpaired[game.day].append(game)
    twins: dict[_Row, Game] = {}
    for must_agree in True, False:
        for row in rows if unpaired else ():
            games = unpaired[castle.day_of(row.terms.played_at)]
            fitting = [game for game in games if _looks_like(row, game, must_agree)]
            if fitting and row not in twins:
                twins[row] = fitting[0]
                games.remove(fitting[0])
    return twins


def _looks_like(row: _Row, game: Game, must_agree: bool) -> bool:
    """By name, since someone who is in the files may have signed up afresh."""

    def names(*players: Player | None) -> set[str]:
        return {player.name.casefold() for player in players if player}

    if row.record.discipline != game.discipline or names(*row.terms.players) != names(*game.players):
        return False
    return not must_agree or names(row.terms.winner) == names(game.latest_terms.winner)


def _enter(batch: Import, roster: Roster, rows: list[_Row]) -> list[Game]:
    games, statements = [], []
    for row in rows:
        first, second = (_must_accept(batch.by, roster, row.terms, each) for each in row.terms.players)
        waits = first or second
        games.append(
            Game(
                castle_id=batch.castle_id,
                status=Status.WAITING if waits else Status.CONFIRMED,
                day=batch.castle.day_of(row.terms.played_at),
                event=row.record.event,
                **(replace(row.terms, result="") if waits else row.terms).as_columns(),
            )
        )
        statements.append(
            _statement(batch, row, Kind.IMPORT, is_open=waits, awaits_first=first, awaits_second=second)
        )
    insert(games)
    for game, statement in zip(games, statements, strict=True):
        statement.game_id = game.pk
    insert(statements)
    return games


def _statement(batch: Import, row: _Row, kind: str, **more: Any) -> Statement:
    shared = {"by_id": batch.by_id, "at": batch.at, "batch_id": batch.pk}
    return Statement(kind=kind, key=row.identity, **shared, **row.terms.as_columns(), **more)


def _must_accept(importer: Player | None, roster: Roster, terms: Terms, player: Player) -> bool:
    if not player.has_voice or (importer and importer.acts_for(player)):
        return False
    if importer and any(importer.acts_for(each) for each in terms.players):
        return True
    membership = roster.memberships.get(player.pk)
    return membership is None or not membership.covers(terms.played_at)
