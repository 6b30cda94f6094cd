"""Replays a pool from the games themselves, to check what is stored or to put it right."""

import pickle
import time
from collections.abc import Callable, Iterable, Iterator
from heapq import merge
from itertools import groupby
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from django.conf import settings
from django.db import connection, transaction

from castles.models import get_suspended_castle_ids
from core.bulk import split_into_chunks
from core.snapshots import read_snapshot
from ratings import certificates, ledger
from ratings.adjustments import build_adjustment, save_adjustments
from ratings.engine.replay import Replay
from ratings.engine.rules import Outcome, Played, Standing, make_starting_standing
from ratings.locks import lock_pool
from ratings.models import (
    Cause,
    Entry,
    OwedRebuild,
    PendingChange,
    Pool,
    RankReset,
    Rating,
    StartingLevel,
    get_constants,
)

Games = Callable[[], Iterable[Played]]
"""Gives a pool's confirmed games for rating, in rating order. It is called inside the snapshot."""

# SQLite has one write lock. Small chunks, and a pause after each, let a waiting report take it.
_CHUNK = {"postgresql": 20_000, "sqlite": 400}
_PAUSE_SECONDS = {"postgresql": 0, "sqlite": 0.02}


class WrongEntry(NamedTuple):
    game_id: int
    stored: tuple[Played, Outcome] | None
    replayed: tuple[Played, Outcome] | None


class WrongRating(NamedTuple):
    player_id: int
    stored: Standing
    replayed: Standing
    stored_level: float | None
    level: float | None


def find_first_difference(discipline: str, games: Games) -> WrongEntry | WrongRating | None:
    """A pool that is owed a rebuild has none: all of it is pending."""
    get_constants(discipline)
    with read_snapshot():
        if OwedRebuild.objects.filter(discipline=discipline).exists():
            return None
        recount = _Recount(discipline)
        return next(recount.wrong_entries(games), None) or next(recount.wrong_ratings(), None)


def rebuild_ledger(discipline: str, games: Games) -> int:
    """Rewrite whatever differs from a replay, and say how many rows that was. Reports queue meanwhile."""
    with lock_pool(discipline, wait=True), TemporaryFile(dir=settings.DATA_DIR) as spool:
        owed = list(OwedRebuild.objects.filter(discipline=discipline))
        pool = Pool.objects.get_or_create(discipline=discipline)[0]
        for each in owed:
            pool.constants |= each.new_constants
        pool.save(update_fields=["constants"])
        # The games wait in a file: they would not fit in memory, and a snapshot cannot write.
        with read_snapshot():
            recount = _Recount(discipline)
            for chunk in split_into_chunks(recount.games_as_applied(games), _CHUNK[connection.vendor]):
                pickle.dump(list(map(tuple, chunk)), spool)
        rewritten = recount.mend_entries(spool, all_differ=any(each.new_constants for each in owed))
        with transaction.atomic():
            rewritten += recount.mend_ratings(owed[-1].cause if owed else Cause.REBUILT)
            OwedRebuild.objects.filter(pk__in=[each.pk for each in owed]).delete()
            PendingChange.objects.filter(discipline=discipline, retry_at__isnull=False).update(retry_at=None)
            certificates.recheck_certificates(discipline, recount.replay.standings)
    return rewritten


def _unspooled(spool: IO[bytes]) -> Iterator[list[Played]]:
    end = spool.tell()
    spool.seek(0)
    while spool.tell() < end:
        yield list(map(Played._make, pickle.load(spool)))


class _Recount:
    """Where a change is still pending, the replay takes the game or level as the ledger last had it."""

    def __init__(self, discipline: str) -> None:
        self.discipline = discipline
        self.constants = get_constants(discipline)
        self.ratings = Rating.objects.filter(discipline=discipline)
        self.pending = PendingChange.objects.filter(discipline=discipline)
        unapplied = self.pending.filter(player_id__isnull=False).values("player_id")
        chosen = StartingLevel.objects.filter(discipline=discipline).exclude(player__in=unapplied)
        self.levels: dict[int, float] = dict(chosen.values_list("player", "rating"))
        for player, level in self.ratings.filter(player__in=unapplied).values_list("player", "level"):
            if level is not None:
                self.levels[player] = level
        self.replay = Replay(self.constants, self.levels)

    def games_as_applied(self, games: Games) -> Iterator[Played]:
        changing = {game_id for game_id in self.pending.values_list("game_id", flat=True) if game_id}
        resets = (each.as_played() for each in RankReset.objects.filter(discipline=self.discipline))
        others = [each for each in resets if each.game_id not in changing]
        others += ledger.fetch_games(changing).values()
        suspended = get_suspended_castle_ids()
        standing = (game for game in games() if game.game_id not in changing)
        return (game for game in merge(standing, sorted(others)) if game.castle_id not in suspended)

    def wrong_entries(self, games: Games) -> Iterator[WrongEntry]:
        both = merge(
            ((row, "stored") for row in ledger.stream_pool(self.discipline)),
            ((row, "replayed") for row in self.replay.run(self.games_as_applied(games))),
            key=_place,
        )
        for (_at, game_id), found in groupby(both, key=_place):
            rows = {source: row for row, source in found}
            if rows.get("stored") != rows.get("replayed"):
                yield WrongEntry(game_id, rows.get("stored"), rows.get("replayed"))

    def wrong_ratings(self) -> Iterator[WrongRating]:
        """To be read once the replay has run out."""
        stored = {row.player_id: (row.standing, row.level) for row in self.ratings}
        for player in sorted({*stored, *self.levels, *self.replay.standings}):
            level = self.levels.get(player)
            replayed = self.replay.standings.get(player) or make_starting_standing(self.constants, level)
            standing, stored_level = stored.get(player, (make_starting_standing(self.constants, None), None))
            if (standing, stored_level) != (replayed, level):
                yield WrongRating(player, standing, replayed, stored_level, level)

    def mend_entries(self, spool: IO[bytes], *, all_differ: bool) -> int:
        rewritten = games = 0
        for chunk in _unspooled(spool):
            ids = [game.game_id for game in chunk]
            games += len(ids)
            rows: Iterable[tuple[Played, Outcome]] = self.replay.run(chunk)
            if not all_differ:
                stored = ledger.fetch_entries(ids)
                rows = [row for row in rows if row != stored.get(row[0].game_id)]
                ids = [game.game_id for game, _outcome in rows]
            elif connection.vendor == "sqlite":
                # PostgreSQL writes while the engine runs. Here the engine would run under the write lock.
                rows = list(rows)
            rewritten += self._replace(ids, rows)
        entries = Entry.objects.filter(discipline=self.discipline)
        if entries.count() > games:
            strays = set(entries.values_list("pk", flat=True).iterator())
            for chunk in _unspooled(spool):
                strays.difference_update(game.game_id for game in chunk)
            rewritten += sum(
                self._replace(ids, []) for ids in split_into_chunks(strays, _CHUNK[connection.vendor])
            )
        return rewritten

    def _replace(self, ids: list[int], rows: Iterable[tuple[Played, Outcome]]) -> int:
        if ids:
            with transaction.atomic():
                ledger.replace_entries(self.discipline, ids, rows)
            time.sleep(_PAUSE_SECONDS[connection.vendor])
        return len(ids)

    def mend_ratings(self, cause: str) -> int:
        ratings = list(self.wrong_ratings())
        ledger.store_ratings(
            self.discipline,
            {wrong.player_id: wrong.replayed for wrong in ratings},
            {wrong.player_id: wrong.level for wrong in ratings},
        )
        save_adjustments(
            line
            for wrong in ratings
            for line in build_adjustment(
                self.discipline, wrong.player_id, wrong.stored, wrong.replayed, cause
            )
        )
        return len(ratings)


def _place(item: tuple[tuple[Played, Outcome], str]) -> tuple[int, int]:
    game = item[0][0]
    return game.at, game.game_id
