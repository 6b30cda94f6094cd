"""Replays a pool from the games themselves, to check what is stored or to put it right."""

import time
from collections.abc import Callable, Iterable, Iterator
from heapq import merge
from itertools import groupby
from typing import NamedTuple

from django.db import transaction

from ratings import certificates, ledger
from ratings.adjustments import adjustment
from ratings.bulk import chunks
from ratings.engine.replay import Replay
from ratings.engine.rules import Outcome, Played, Standing, start
from ratings.locks import pool_lock, snapshot
from ratings.models import (
    Adjustment,
    Cause,
    PendingChange,
    Pool,
    RankReset,
    Rating,
    StartingLevel,
    constants_of,
)

Games = Callable[[], Iterable[Played]]
"""Gives a pool's confirmed games for rating, in rating order. It is called inside the snapshot."""

# Lets a waiting report take SQLite's write lock between two chunks.
_PAUSE_SECONDS = 0.02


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


def first_difference(discipline: str, games: Games) -> WrongEntry | WrongRating | None:
    recount = _Recount(discipline)
    with snapshot():
        return next(recount.wrong_entries(games), None) or next(recount.wrong_ratings(), None)


def rebuild(discipline: str, games: Games, **new_constants: object) -> int:
    """Rewrite whatever differs from a replay, and say how many rows that was. Reports queue meanwhile."""
    with pool_lock(discipline, wait=True):
        pool = Pool.objects.get_or_create(discipline=discipline)[0]
        pool.constants |= new_constants
        pool.save()
        recount = _Recount(discipline)
        with snapshot():
            entries, ratings = list(recount.wrong_entries(games)), list(recount.wrong_ratings())
        # A game stored at the wrong time is found twice. Take the old row out before the right one goes in.
        entries.sort(key=lambda wrong: wrong.replayed is not None)
        for chunk in chunks(entries):
            with transaction.atomic():
                right = [wrong.replayed for wrong in chunk if wrong.replayed]
                ledger.replace_entries(discipline, [wrong.game_id for wrong in chunk], right)
            time.sleep(_PAUSE_SECONDS)
        _mend_ratings(discipline, ratings)
        certificates.recheck(discipline, recount.replay.standings)
    return len(entries) + len(ratings)


@transaction.atomic
def _mend_ratings(discipline: str, ratings: list[WrongRating]) -> None:
    ledger.store_ratings(
        discipline,
        {wrong.player_id: wrong.replayed for wrong in ratings},
        {wrong.player_id: wrong.level for wrong in ratings},
    )
    Adjustment.objects.bulk_create(
        line
        for wrong in ratings
        for line in adjustment(discipline, wrong.player_id, wrong.stored, wrong.replayed, Cause.REBUILT)
    )


class _Recount:
    """Where a change is still pending, the replay takes the game or level as the ledger last had it."""

    def __init__(self, discipline: str) -> None:
        self.discipline = discipline
        self.constants = constants_of(discipline)
        self.levels: dict[int, float] = {}
        self.replay = Replay(self.constants, self.levels)
        self.ratings = Rating.objects.filter(discipline=discipline)

    def wrong_entries(self, games: Games) -> Iterator[WrongEntry]:
        pending = PendingChange.objects.filter(discipline=self.discipline)
        unapplied = pending.filter(player_id__isnull=False).values("player_id")
        chosen = StartingLevel.objects.filter(discipline=self.discipline).exclude(player__in=unapplied)
        self.levels.update(chosen.values_list("player", "rating"))
        for player, level in self.ratings.filter(player__in=unapplied).values_list("player", "level"):
            if level is not None:
                self.levels[player] = level

        changing = {game_id for game_id in pending.values_list("game_id", flat=True) if game_id}
        resets = sorted(each.as_played() for each in RankReset.objects.filter(discipline=self.discipline))
        as_applied = merge(
            (game for game in merge(games(), resets) if game.game_id not in changing),
            sorted(ledger.games_with_ids(changing).values()),
        )
        both = merge(
            ((row, "stored") for row in ledger.stream(self.discipline)),
            ((row, "replayed") for row in self.replay.run(as_applied)),
            key=_place,
        )
        for (_at, game_id), found in groupby(both, key=_place):
            rows = {source: row for row, source in found}
            if rows.get("stored") != rows.get("replayed"):
                yield WrongEntry(game_id, rows.get("stored"), rows.get("replayed"))

    def wrong_ratings(self) -> Iterator[WrongRating]:
        """To be read once `wrong_entries` has run out."""
        stored = {row.player_id: (row.standing, row.level) for row in self.ratings}
        for player in sorted({*stored, *self.levels, *self.replay.standings}):
            level = self.levels.get(player)
            replayed = self.replay.standings.get(player) or start(self.constants, level)
            standing, stored_level = stored.get(player, (start(self.constants, None), None))
            if (standing, stored_level) != (replayed, level):
                yield WrongRating(player, standing, replayed, stored_level, level)


def _place(item: tuple[tuple[Played, Outcome], str]) -> tuple[int, int]:
    game = item[0][0]
    return game.at, game.game_id
