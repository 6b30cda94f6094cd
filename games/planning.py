"""What an import would do with each row. It writes nothing, so a preview holds nobody up."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from functools import cache, partial
from typing import Literal

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from accounts.models import Player
from accounts.tokens import digest
from castles.models import Castle
from games.files.records import GameRecord, NotPlayed, Problem, Record
from games.models import Game, Statement, Status
from games.roster import Roster, name_key
from games.terms import Terms, terms_of, time_played
from ratings.bulk import chunks

Lookalikes = Literal["ask", "skip", "add"]


@dataclass(eq=False, slots=True)
class Row:
    record: GameRecord
    terms: Terms
    identity: str


@dataclass
class Plan:
    """Each record is in just one of these."""

    new: list[Row] = field(default_factory=list)
    already_here: list[Row] = field(default_factory=list)
    # Taken to be games that were reported live.
    twins: dict[Row, Game] = field(default_factory=dict)
    not_played: list[NotPlayed] = field(default_factory=list)
    rejected: list[Problem] = field(default_factory=list)

    @property
    def skipped(self) -> int:
        return len(self.already_here) + len(self.twins) + len(self.not_played)


def plan_import(castle: Castle, roster: Roster, records: Sequence[Record], lookalikes: Lookalikes) -> Plan:
    plan = Plan(
        not_played=[each for each in records if isinstance(each, NotPlayed)],
        rejected=[each for each in records if isinstance(each, Problem)],
    )
    rows = list(_rows(castle, roster, records, plan.rejected))
    here = _already_here(castle, rows)
    plan.already_here, rows = [row for row in rows if row in here], [row for row in rows if row not in here]
    twins = {} if lookalikes == "add" else _live_twins(castle, rows)
    plan.new = [row for row in rows if row not in twins]
    if lookalikes == "skip":
        plan.twins = twins
    else:
        cause = _(
            "it looks like game %d, which was reported live. Give --lookalikes skip or --lookalikes add"
        )
        plan.rejected += (
            Problem(row.record.line, cause % game.pk, row.record.part) for row, game in twins.items()
        )
    return plan


def _rows(
    castle: Castle, roster: Roster, records: Sequence[Record], rejected: list[Problem]
) -> Iterator[Row]:
    seen: Counter[str] = Counter()
    moment_of = cache(partial(time_played, castle, any_time_back=True))
    for record in records:
        if isinstance(record, Problem) and record.stand_in:
            with suppress(ValidationError):
                seen[_key(castle, record.stand_in)] += 1
        if not isinstance(record, GameRecord):
            continue
        try:
            row = _key(castle, record)
            seen[row] += 1
            moment = moment_of(record.played_at)
            terms = terms_of(
                castle, record, roster.player(record.first), roster.player(record.second), moment
            )
        except ValidationError as error:
            rejected.append(Problem(record.line, " ".join(error.messages), record.part))
        else:
            yield Row(record, terms, digest("import", row, seen[row]))


def _key(castle: Castle, record: GameRecord) -> str:
    """Made from the row alone, so that it survives correction, voiding, merging and a new time zone."""
    names = name_key(record.first), name_key(record.second)
    return digest(castle.pk, record.discipline, _as_written(record.played_at), *names)


def _as_written(moment: date | datetime) -> str:
    return (moment.astimezone(UTC) if isinstance(moment, datetime) and moment.tzinfo else moment).isoformat()


def _already_here(castle: Castle, rows: list[Row]) -> set[Row]:
    """Imported before or, as in an export of this Castle, the very same as a game that it has."""
    if not rows or not castle.games.exists():
        return set()
    known: dict[str | None, int] = {}
    for chunk in chunks(row.identity for row in rows):
        known.update(Statement.objects.filter(key__in=chunk).values_list("key", "game"))
    here, accounted_for = {row for row in rows if row.identity in known}, set(known.values())
    others = [row for row in rows if row not in here]
    return here | set(_exported(castle, others, accounted_for)) if others else here


def _exported(castle: Castle, rows: list[Row], accounted_for: set[int]) -> Iterator[Row]:
    """At the very same time or, since PGN has only dates, on the day of a game that was imported."""
    times = [row.terms.played_at for row in rows]
    span = min(times) - timedelta(days=2), max(times) + timedelta(days=2)
    games = castle.games.filter(status=Status.CONFIRMED, played_at__range=span).annotate(imported=_imported())
    spare: defaultdict[tuple[object, ...], list[tuple[datetime, date | None]]] = defaultdict(list)
    for pk, at, day, imported, *facts in games.values_list(
        "pk", "played_at", "day", "imported", "discipline", "first", "second", "result"
    ):
        if pk not in accounted_for:
            spare[tuple(facts)].append((at, day if imported else None))
    for row in rows if spare else ():
        terms = row.terms
        alike = spare.get((terms.discipline, terms.first.pk, terms.second.pk, terms.result), [])
        fitting = [each for each in alike if each[0] == terms.played_at] or [
            each for each in alike if each[1] == row.record.played_at
        ]
        if fitting:
            alike.remove(fitting[0])
            yield row


def _imported() -> Exists:
    return Exists(Statement.objects.filter(game=OuterRef("pk"), batch__isnull=False))


def _live_twins(castle: Castle, rows: list[Row]) -> dict[Row, Game]:
    """Pair rows, one to one, with games that the same two players reported on the same club day."""
    live = castle.games.exclude(_imported()).exclude(status=Status.UNREPORTED).with_claims()
    unpaired: defaultdict[date, list[Game]] = defaultdict(list)
    for game in live.order_by("pk") if rows else ():
        unpaired[game.day].append(game)
    twins: dict[Row, Game] = {}
    for must_agree in True, False:
        for row in rows if unpaired else ():
            games = unpaired[castle.day_of(row.terms.played_at)]
            fitting = [game for game in games if _looks_like(row, game, must_agree)]
            if fitting and row not in twins:
                twins[row] = fitting[0]
                games.remove(fitting[0])
    return twins


def _looks_like(row: Row, game: Game, must_agree: bool) -> bool:
    """By name, since someone who is in the files may have signed up afresh."""

    def names(*players: Player | None) -> set[str]:
        return {player.name.casefold() for player in players if player}

    if row.record.discipline != game.discipline or names(*row.terms.players) != names(*game.players):
        return False
    return not must_agree or names(row.terms.winner) == names(game.latest_terms.winner)
