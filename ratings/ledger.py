"""Reads and writes the engine's tuples as rows. Only the holder of the pool's lock may write."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from django.db import connection
from django.db.models import F, Q, QuerySet

from core.bulk import insert_rows, pack_ids
from ratings.engine.rules import Outcome, Played, Standing
from ratings.models import Entry, Pool, Rating

_STANDING = [field for field in Standing._fields if field != "at"]
_COLUMNS = [*Played._fields, *(f"{side}_{field}" for side in ("first", "second") for field in _STANDING)]
_FIRST, _SECOND = len(Played._fields), len(Played._fields) + len(_STANDING)
_NO_STANDINGS = (None,) * (2 * len(_STANDING))


def read_entries(entries: QuerySet[Entry]) -> Iterator[tuple[Played, Outcome]]:
    return map(_unpack, entries.values_list(*_COLUMNS))


def read_entries_with_pools(entries: QuerySet[Entry]) -> Iterator[tuple[str, Played, Outcome]]:
    return ((row[0], *_unpack(row[1:])) for row in entries.values_list("discipline", *_COLUMNS))


def stream_pool(discipline: str) -> Iterator[tuple[Played, Outcome]]:
    """The whole pool in rating order, without holding it in memory."""
    entries = Entry.objects.filter(discipline=discipline).order_by("at", "game_id")
    return map(_unpack, entries.values_list(*_COLUMNS).iterator())


def fetch_entries(game_ids: Iterable[int]) -> dict[int, tuple[Played, Outcome]]:
    ids = pack_ids(game_ids)
    return {row[0].game_id: row for row in _select(ids.sql, ids.params)}


def fetch_games(game_ids: Iterable[int]) -> dict[int, Played]:
    return {game_id: game for game_id, (game, _outcome) in fetch_entries(game_ids).items()}


def stream_games(discipline: str, *, counted: bool) -> Iterator[Played]:
    entries = Entry.objects.filter(discipline=discipline).order_by("at", "game_id")
    entries = entries.exclude(first_games=None) if counted else entries
    return map(Played._make, entries.values_list(*Played._fields).iterator())


def get_counted_game_ids() -> QuerySet[Entry, int]:
    """For a subquery. It leaves out the repeats."""
    return Entry.objects.filter(first_games__isnull=False).values_list("game_id", flat=True)


def get_player_entries(discipline: str, player_id: int) -> QuerySet[Entry]:
    return Entry.objects.filter(Q(first_id=player_id) | Q(second_id=player_id), discipline=discipline)


def fetch_histories(
    discipline: str, player_ids: Collection[int], since: int
) -> dict[int, list[tuple[Played, Outcome]]]:
    """Each player's entries from a time on, and some earlier ones, with their last counted one."""
    ids = pack_ids(player_ids)
    # One look a side, so that each walks its own index.
    of_side = (
        f"SELECT game_id FROM ratings_entry WHERE {{0}} IN ({ids.sql}) AND discipline = %s AND at >= %s "
        "UNION SELECT (SELECT game_id FROM ratings_entry WHERE {0} = ids.value AND discipline = %s "
        "AND at < %s AND first_games IS NOT NULL ORDER BY at DESC, game_id DESC LIMIT 1) "
        f"FROM ({ids.sql}) AS ids"
    )
    values = [*ids.params, discipline, since, discipline, since, *ids.params]
    found: dict[int, list[tuple[Played, Outcome]]] = {player: [] for player in player_ids}
    for row in _select(f"{of_side.format('first_id')} UNION {of_side.format('second_id')}", values * 2):
        for player in found.keys() & {row[0].first_id, row[0].second_id}:
            found[player].append(row)
    return found


def _select(ids_sql: str, values: Sequence[Any]) -> Iterator[tuple[Played, Outcome]]:
    """In SQL, since the ORM would spend three times as long building these queries as they take to run."""
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT {', '.join(_COLUMNS)} FROM ratings_entry WHERE game_id IN ({ids_sql})", values
        )
        return map(_unpack, cursor.fetchall())


def replace_entries(discipline: str, old_ids: Iterable[int], new: Iterable[tuple[Played, Outcome]]) -> None:
    Entry.objects.filter(game_id__in=pack_ids(old_ids)).delete()
    rows = (
        (discipline, *game, *(outcome[0][:-1] + outcome[1][:-1] if outcome else _NO_STANDINGS))
        for game, outcome in new
    )
    insert_rows(Entry, ["discipline", *_COLUMNS], rows, binary=True)


def store_ratings(
    discipline: str, standings: Mapping[int, Standing], levels: Mapping[int, float | None]
) -> None:
    Rating.objects.filter(discipline=discipline, player__in=pack_ids(standings)).delete()
    Pool.objects.filter(pk=discipline).update(revision=F("revision") + 1)
    rows = ((player, discipline, levels.get(player), *standing) for player, standing in standings.items())
    insert_rows(Rating, ["player_id", "discipline", "level", *Standing._fields], rows)


def _unpack(row: Sequence[Any]) -> tuple[Played, Outcome]:
    game = Played._make(row[:_FIRST])
    if row[_FIRST] is None:
        return game, None
    return game, (Standing._make((*row[_FIRST:_SECOND], game.at)), Standing._make((*row[_SECOND:], game.at)))
