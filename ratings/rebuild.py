"""The rebuild: rewrites whatever differs from a full replay of a pool, while the site stays up."""

import pickle
import time
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import IO

from django.conf import settings
from django.db import connection, transaction

from core.bulk import split_into_chunks
from core.snapshots import read_snapshot
from ratings import certificates, ledger
from ratings.engine.rules import Outcome, Played
from ratings.full_replay import FullReplay, GameSource
from ratings.locks import lock_pool
from ratings.models import Cause, Entry, OwedRebuild, PendingChange, Pool
from ratings.recalculation_adjustments import build_adjustment, save_adjustments

# SQLite has one write lock. Small chunks, and a pause after each, let a waiting report take it.
_CHUNK_SIZE = {"postgresql": 20_000, "sqlite": 400}
_PAUSE_SECONDS = {"postgresql": 0, "sqlite": 0.02}


def rebuild_ledger(discipline: str, games: GameSource) -> int:
    """Rewrite the entries and ratings that differ from a replay, and return how many rows that was.

    It first stores the new constants of any queued rebuilds, and deletes those rebuilds at the end. It holds
    the pool's lock throughout, so results confirmed meanwhile wait as pending changes. Pending changes that
    had failed become due again.
    """
    with lock_pool(discipline, wait=True), TemporaryFile(dir=settings.DATA_DIR) as spool:
        queued = list(OwedRebuild.objects.filter(discipline=discipline))
        pool = Pool.objects.get_or_create(discipline=discipline)[0]
        for each in queued:
            pool.constants |= each.new_constants
        pool.save(update_fields=["constants"])
        # The snapshot is read-only and the games may not fit in memory, so they are copied to a file.
        with read_snapshot():
            replay = FullReplay(discipline)
            for chunk in split_into_chunks(replay.stream_inputs(games), _CHUNK_SIZE[connection.vendor]):
                pickle.dump(list(map(tuple, chunk)), spool)
        rewritten = _rewrite_entries(replay, spool, all_differ=any(each.new_constants for each in queued))
        with transaction.atomic():
            rewritten += _rewrite_ratings(replay, queued[-1].cause if queued else Cause.REBUILT)
            OwedRebuild.objects.filter(pk__in=[each.pk for each in queued]).delete()
            PendingChange.objects.filter(discipline=discipline, retry_at__isnull=False).update(retry_at=None)
            certificates.recheck_certificates(discipline, replay.standings)
    return rewritten


def _rewrite_entries(replay: FullReplay, spool: IO[bytes], *, all_differ: bool) -> int:
    """Make the ledger equal a replay of the spooled games, and return how many entries changed.

    `all_differ` skips the comparison with what is stored, because new constants change nearly every entry.
    """
    rewritten = game_count = 0
    for chunk in _read_spool(spool):
        ids = [game.game_id for game in chunk]
        game_count += len(ids)
        rows: Iterable[tuple[Played, Outcome]] = replay.rate_games(chunk)
        if not all_differ:
            stored = ledger.fetch_entries(ids)
            rows = [row for row in rows if row != stored.get(row[0].game_id)]
            ids = [game.game_id for game, _outcome in rows]
        elif connection.vendor == "sqlite":
            # `rows` is lazy. Rate the chunk now, or the engine would run while SQLite's write lock is held.
            rows = list(rows)
        rewritten += _write_chunk(replay.discipline, ids, rows)
    return rewritten + _delete_stray_entries(replay.discipline, spool, game_count)


def _delete_stray_entries(discipline: str, spool: IO[bytes], game_count: int) -> int:
    """Delete the entries that are not among the `game_count` spooled games, and return how many."""
    entries = Entry.objects.filter(discipline=discipline)
    if entries.count() <= game_count:
        return 0
    stray_ids = set(entries.values_list("pk", flat=True).iterator())
    for chunk in _read_spool(spool):
        stray_ids.difference_update(game.game_id for game in chunk)
    chunks = split_into_chunks(stray_ids, _CHUNK_SIZE[connection.vendor])
    return sum(_write_chunk(discipline, ids, []) for ids in chunks)


def _rewrite_ratings(replay: FullReplay, cause: str) -> int:
    """Store the ratings that differ from the replay, with their adjustments, and return how many."""
    ratings = list(replay.find_wrong_ratings())
    ledger.store_ratings(
        replay.discipline,
        {wrong.player_id: wrong.replayed for wrong in ratings},
        {wrong.player_id: wrong.level for wrong in ratings},
    )
    save_adjustments(
        adjustment
        for wrong in ratings
        for adjustment in build_adjustment(
            replay.discipline, wrong.player_id, wrong.stored, wrong.replayed, cause
        )
    )
    return len(ratings)


def _write_chunk(discipline: str, ids: list[int], rows: Iterable[tuple[Played, Outcome]]) -> int:
    if ids:
        with transaction.atomic():
            ledger.replace_entries(discipline, ids, rows)
        time.sleep(_PAUSE_SECONDS[connection.vendor])
    return len(ids)


def _read_spool(spool: IO[bytes]) -> Iterator[list[Played]]:
    """Yield the spooled chunks from the start. The file's position must be at its end."""
    end = spool.tell()
    spool.seek(0)
    while spool.tell() < end:
        yield list(map(Played._make, pickle.load(spool)))
