"""Reads and writes the engine's tuples as rows. Only the holder of the pool's lock may write."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import F, OuterRef, Q, QuerySet, Subquery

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


class Past(NamedTuple):
    """What is stored of a player from some time on."""

    level: float | None
    # After their last entry, and before that time. None where there is no such entry.
    now: Standing | None
    before: Standing | None
    rows: list[tuple[Played, Outcome]]


def pasts(discipline: str, player_ids: Collection[int], since: int) -> dict[int, Past]:
    """In three queries at most, however many the players."""
    ids, entries = among(player_ids), Entry.objects.filter(discipline=discipline)
    rows: dict[int, list[tuple[Played, Outcome]]] = {player: [] for player in player_ids}
    later = entries.filter(at__gte=since).values_list(*_COLUMNS)
    for row in map(_unpack, later.filter(first_id__in=ids).union(later.filter(second_id__in=ids))):
        for player in {row[0].first_id, row[0].second_id} & rows.keys():
            rows[player].append(row)

    # One look a side, so that each walks its own index backwards and stops at the first row.
    earlier = entries.filter(at__lt=since, first_games__isnull=False).order_by("-at", "-game_id").values("pk")
    last_ids = [
        Subquery(earlier.filter(**{side: OuterRef("player")})[:1]) for side in ("first_id", "second_id")
    ]
    ratings = Rating.objects.filter(discipline=discipline, player__in=ids)
    stored = [
        (player, level, Standing._make(standing), (one, other))
        for player, level, one, other, *standing in ratings.values_list(
            "player", "level", *last_ids, *Standing._fields
        )
    ]
    wanted = [each for _player, _level, now, last in stored if now.at >= since for each in last if each]
    last_rows = with_ids(wanted) if wanted else {}

    found = {player: Past(None, None, None, own) for player, own in rows.items()}
    for player, level, now, last in stored:
        before = now if now.at < since else None
        if candidates := [last_rows[each] for each in last if each in last_rows]:
            game, outcome = max(candidates, key=lambda row: row[0][:2])
            before = outcome[player != game.first_id] if outcome else None
        has_entries = now.games or now.at
        found[player] = Past(
            level, now if has_entries else None, before if has_entries else None, rows[player]
        )
    return found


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
