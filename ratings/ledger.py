"""Reads and writes the engine's tuples as rows. Only the holder of the pool's lock may write."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from django.db.models import F, Q, QuerySet

from ratings.bulk import among, insert_rows
from ratings.engine.rules import Outcome, Played, Standing
from ratings.models import Entry, Pool, Rating

_STANDING = [field for field in Standing._fields if field != "at"]
_COLUMNS = [*Played._fields, *(f"{side}_{field}" for side in ("first", "second") for field in _STANDING)]
_FIRST, _SECOND = len(Played._fields), len(Played._fields) + len(_STANDING)
_NO_STANDINGS = (None,) * (2 * len(_STANDING))


def read(entries: QuerySet[Entry]) -> Iterator[tuple[Played, Outcome]]:
    return map(_unpack, entries.values_list(*_COLUMNS))


def read_with_pools(entries: QuerySet[Entry]) -> Iterator[tuple[str, Played, Outcome]]:
    return ((row[0], *_unpack(row[1:])) for row in entries.values_list("discipline", *_COLUMNS))


def stream(discipline: str) -> Iterator[tuple[Played, Outcome]]:
    """The whole pool in rating order, without holding it in memory."""
    entries = Entry.objects.filter(discipline=discipline).order_by("at", "game_id")
    return map(_unpack, entries.values_list(*_COLUMNS).iterator())


def with_ids(game_ids: Iterable[int]) -> dict[int, tuple[Played, Outcome]]:
    return {row[0].game_id: row for row in read(Entry.objects.filter(game_id__in=among(game_ids)))}


def games_with_ids(game_ids: Iterable[int]) -> dict[int, Played]:
    return {game_id: game for game_id, (game, _outcome) in with_ids(game_ids).items()}


def games_in_order(discipline: str, *, counted: bool) -> Iterator[Played]:
    entries = Entry.objects.filter(discipline=discipline).order_by("at", "game_id")
    entries = entries.exclude(first_games=None) if counted else entries
    return map(Played._make, entries.values_list(*Played._fields).iterator())


def entries_of(discipline: str, player_id: int) -> QuerySet[Entry]:
    return Entry.objects.filter(Q(first_id=player_id) | Q(second_id=player_id), discipline=discipline)


def histories(
    discipline: str, player_ids: Iterable[int], since: int
) -> dict[int, list[tuple[Played, Outcome]]]:
    """Each player's entries from a time on, in two queries instead of one a player."""
    found: dict[int, dict[int, tuple[Played, Outcome]]] = {player: {} for player in player_ids}
    later = Entry.objects.filter(discipline=discipline, at__gte=since)
    for side in "first_id", "second_id":
        for row in read(later.filter(**{f"{side}__in": among(found)})):
            found[getattr(row[0], side)][row[0].game_id] = row
    return {player: list(rows.values()) for player, rows in found.items()}


def standing_before(discipline: str, player_id: int, at: int) -> Standing | None:
    # One query a side, so that each walks its own index backwards and stops at the first row.
    counted = Entry.objects.filter(discipline=discipline, at__lt=at, first_games__isnull=False)
    latest = [
        (game.at, game.game_id, outcome[index])
        for index, side in enumerate(("first_id", "second_id"))
        for game, outcome in read(counted.filter(**{side: player_id}).order_by("-at", "-game_id")[:1])
        if outcome
    ]
    return max(latest)[2] if latest else None


def replace_entries(discipline: str, old_ids: Iterable[int], new: Iterable[tuple[Played, Outcome]]) -> None:
    Entry.objects.filter(game_id__in=among(old_ids)).delete()
    rows = (
        (discipline, *game, *(outcome[0][:-1] + outcome[1][:-1] if outcome else _NO_STANDINGS))
        for game, outcome in new
    )
    insert_rows(Entry, ["discipline", *_COLUMNS], rows)


def store_ratings(
    discipline: str, standings: Mapping[int, Standing], levels: Mapping[int, float | None]
) -> None:
    Rating.objects.filter(discipline=discipline, player__in=among(standings)).delete()
    Pool.objects.filter(pk=discipline).update(revision=F("revision") + 1)
    rows = ((player, discipline, levels.get(player), *standing) for player, standing in standings.items())
    insert_rows(Rating, ["player_id", "discipline", "level", *Standing._fields], rows)


def _unpack(row: Sequence[Any]) -> tuple[Played, Outcome]:
    game = Played._make(row[:_FIRST])
    if row[_FIRST] is None:
        return game, None
    return game, (Standing._make((*row[_FIRST:_SECOND], game.at)), Standing._make((*row[_SECOND:], game.at)))
