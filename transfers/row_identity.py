"""A file's games with their players found, and the identity by which a later import knows each again."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cache, partial

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.models import Castle
from core.hashing import make_digest
from formats.records import GameRecord, Problem, Record
from games.dates import resolve_played_at
from games.terms import Terms
from transfers.player_names import Roster, make_name_key


def build_terms(castle: Castle, record: GameRecord, first: Player, second: Player, moment: datetime) -> Terms:
    """Of a row in a file."""
    if first == second:
        raise ValidationError(_("A game takes two different players."))
    terms = Terms(
        record.discipline,
        first,
        second,
        record.result,
        moment,
        colours_known=record.colours_known,
        friendly=record.friendly,
        **record.odds._asdict(),
    )
    return terms.checked(castle) if any(record.odds) else terms


# What an erasure leaves in an event's title, in place of a name.
_ERASED = "…"


@dataclass(eq=False, slots=True)
class Row:
    record: GameRecord
    terms: Terms
    # From its Castle, discipline, date and names as written, and its number among rows that share those.
    identity: str
    # The same with its result, odds and event, for when another file's game has that identity already.
    details: tuple[object, ...]

    @property
    def detailed_identity(self) -> str:
        return make_digest("import with details", *self.details)

    @property
    def has_time(self) -> bool:
        return isinstance(self.record.played_at, datetime)

    def agrees_with(self, result: str, handicap: str, board_size: int | None, event: str) -> bool:
        """Whether a game with these could be this row's. A board or event that either lacks fits any."""
        terms, own_event = self.terms, self.record.event
        return (
            (result, handicap) == (terms.result, terms.handicap)
            and (board_size == terms.board_size or not (board_size and terms.board_size))
            and (event.casefold() == own_event.casefold() or not (event and own_event) or _ERASED in event)
        )

    def problem(self, cause: str) -> Problem:
        return Problem(self.record.line, cause, self.record.part)


def build_rows(
    castle: Castle, roster: Roster, records: Sequence[Record], rejected: list[Problem]
) -> Iterator[Row]:
    """Yield a row for each game that can be entered, and add the others to `rejected`."""
    seen: Counter[object] = Counter()
    # One moment for each bare date, even today's before noon, so that its games stay in file order.
    moment_of = cache(partial(resolve_played_at, castle, any_time_back=True))
    for record in records:
        if isinstance(record, Problem) and record.stand_in:
            with suppress(ValidationError):
                seen[_key(castle, record.stand_in)] += 1
        if not isinstance(record, GameRecord):
            continue
        try:
            key = _key(castle, record)
            seen[key] += 1
            moment = moment_of(record.played_at)
            terms = build_terms(
                castle, record, roster.player(record.first), roster.player(record.second), moment
            )
        except ValidationError as error:
            rejected.append(Problem(record.line, " ".join(error.messages), record.part))
        else:
            details = key, record.result, terms.handicap, terms.board_size, record.event
            seen[details] += 1
            yield Row(record, terms, make_digest("import", key, seen[key]), (*details, seen[details]))


def _key(castle: Castle, record: GameRecord) -> str:
    """Made from the row alone, so that it survives correction, voiding, merging and a new time zone."""
    names = make_name_key(record.first), make_name_key(record.second)
    return make_digest(castle.pk, record.discipline, _as_written(record.played_at), *names)


def _as_written(moment: date | datetime) -> str:
    return (moment.astimezone(UTC) if isinstance(moment, datetime) and moment.tzinfo else moment).isoformat()
