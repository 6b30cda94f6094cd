"""Applies pending changes to the ledger. A new game is the smallest case of a correction."""

import logging
from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from datetime import timedelta
from typing import Any, NamedTuple

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from castles import change_stamps
from castles.models import get_suspended_castle_ids
from core.bulk import pack_ids
from ratings import certificates, ledger
from ratings.engine.partial_replay import PartialReplay
from ratings.engine.rules import Outcome, Played, Standing, collect_player_ids, make_starting_standing
from ratings.locks import lock_pool
from ratings.models import Adjustment, PendingChange, Rating, get_constants
from ratings.recalculation_adjustments import (
    Reason,
    build_adjustment,
    combine_reasons,
    rewind_latest_games,
    save_adjustments,
)

BATCH_SIZE = 5000
_RETRY_AFTER = timedelta(minutes=10)

logger = logging.getLogger(__name__)


def apply_pending_changes(
    *, bulk: bool, wait: bool = False, advance: Callable[[int], None] = lambda count: None
) -> None:
    """Work until nothing is pending. Unless told to wait, leave a locked pool to the lock's holder."""
    owed = PendingChange.objects.exclude(retry_at__gt=timezone.now())
    owed = owed if bulk else owed.filter(bulk=False)
    for discipline in list(owed.values_list("discipline", flat=True).distinct()):
        in_pool = owed.filter(discipline=discipline)
        while True:
            with lock_pool(discipline, wait=wait) as held:
                if not held:
                    break
                changes = _next_batch(in_pool)
                _apply(discipline, changes)
            advance(len(changes))
            # Checked after the release: whoever found the pool locked counted on us to see their change.
            if not in_pool.exists():
                break


def _apply(discipline: str, changes: list["_Change"]) -> None:
    """A batch that fails is halved until the change at fault is alone, and that one is set aside."""
    batches = [changes] if changes else []
    while batches:
        batch = batches.pop()
        try:
            _Batch(discipline, batch).apply()
        except (OperationalError, InterfaceError):
            # The database is at fault, and the lock may have gone with it.
            raise
        except Exception:
            if half := len(batch) // 2:
                batches += batch[half:], batch[:half]
            else:
                logger.exception("Pending change %s could not be applied, and is set aside.", batch[0].pk)
                PendingChange.objects.filter(pk=batch[0].pk).update(retry_at=timezone.now() + _RETRY_AFTER)


class _Change(NamedTuple):
    """A PendingChange, at a fraction of a model's cost."""

    pk: int
    game_id: int | None
    game: dict[str, Any] | None
    player_id: int | None
    level: float | None
    cause: str
    bulk: bool


def _next_batch(owed: QuerySet[PendingChange]) -> list[_Change]:
    in_turn = owed.order_by("id").values_list(*_Change._fields)
    return list(map(_Change._make, in_turn.filter(bulk=False)[:BATCH_SIZE] or in_turn[:BATCH_SIZE]))


class _Batch:
    def __init__(self, discipline: str, changes: list[_Change]) -> None:
        self.discipline = discipline
        self.changes = changes
        self.constants = get_constants(discipline)
        self.removed = ledger.fetch_games(each.game_id for each in changes if each.game_id)
        standing, suspended = (
            (Played(**each.game) for each in changes if each.game),
            get_suspended_castle_ids(),
        )
        self.added = {game.game_id: game for game in standing if game.castle_id not in suspended}
        self.levels = {each.player_id: each.level for each in changes if each.player_id}
        self.were: dict[int, Standing] = {}
        self.histories: dict[int, list[tuple[Played, Outcome]]] = {}
        # Those who may be needed next, to be fetched together.
        self.nearby = {
            *self.levels,
            *collect_player_ids(self.added.values()),
            *collect_player_ids(self.removed.values()),
        }

    def apply(self) -> None:
        ripple = PartialReplay(self.constants, self._load, self.levels)
        ripple.run(removed=self.removed.values(), added=self.added.values(), restarted=list(self.levels))
        rows = [(row.game, row.outcome) for row in ripple.changed.values()]
        standings = ripple.standings
        self._fetch_ratings(standings.keys() - self.were.keys())
        stored = self.removed.keys() | (ripple.changed.keys() - self.added.keys())
        with transaction.atomic():
            ledger.replace_entries(self.discipline, stored, rows)
            ledger.store_ratings(self.discipline, standings, self.levels)
            save_adjustments(self._adjustments(rows, standings))
            certificates.recheck_certificates(self.discipline, standings)
            change_stamps.mark_ratings_changed(standings)
            # Exactly the ids that were read: a lower id may have been committed since.
            PendingChange.objects.filter(pk__in=pack_ids(each.pk for each in self.changes)).delete()

    def _load(self, player: int, since: int) -> tuple[Standing, list[tuple[Played, Outcome]]]:
        """A ripple only moves forward in time, so what was fetched for an earlier moment serves too."""
        if player not in self.histories:
            self._fetch((self.nearby | {player}) - self.histories.keys(), since)
        rows = [row for row in self.histories[player] if row[0].at >= since]
        self.nearby |= collect_player_ids(game for game, _outcome in rows)
        if earlier := [(game, after) for game, after in self.histories[player] if after and game.at < since]:
            game, after = max(earlier, key=lambda row: row[0][:2])
            return after[player != game.first_id], rows
        return make_starting_standing(self.constants, self.levels.get(player)), rows

    def _fetch(self, players: set[int], since: int) -> None:
        self.histories |= ledger.fetch_histories(self.discipline, players, since)
        # Only someone's first game needs their level, so the rest can wait for one query at the end.
        self._fetch_ratings(
            {
                each
                for each in players
                if not any(after and game.at < since for game, after in self.histories[each])
            }
        )

    def _fetch_ratings(self, players: set[int]) -> None:
        if players:
            ratings = Rating.objects.filter(discipline=self.discipline, player__in=pack_ids(players))
            for player, level, *standing in ratings.values_list("player", "level", *Standing._fields):
                self.levels.setdefault(player, level)
                self.were[player] = Standing._make(standing)

    def _adjustments(
        self, rows: list[tuple[Played, Outcome]], standings: dict[int, Standing]
    ) -> Iterable[Adjustment]:
        new_games: defaultdict[int, dict[int, Standing]] = defaultdict(dict)
        for game, outcome in rows:
            if outcome and self._is_new(game.game_id):
                for player, after in zip((game.first_id, game.second_id), outcome, strict=True):
                    new_games[player][game.game_id] = after
        changes = self._changes_by_player()
        for player in self.were.keys() & standings.keys():
            was = self.were[player]
            now, latest = rewind_latest_games(standings[player], new_games[player])
            reasons = {
                _reason(change)
                for change in changes[player]
                if change.game_id not in latest and not self._is_last_repeat(change, was, new_games[player])
            }
            yield from build_adjustment(self.discipline, player, was, now, *combine_reasons(reasons))

    def _is_new(self, game_id: int) -> bool:
        """Whether it is a game, not a reset, and was not in the ledger before."""
        return game_id > 0 and game_id in self.added and game_id not in self.removed

    def _is_last_repeat(self, change: _Change, was: Standing, counted: Container[int]) -> bool:
        """Whether it adds a repeat at the end of a player's history, which moves nothing."""
        game_id = change.game_id or 0
        return self._is_new(game_id) and game_id not in counted and self.added[game_id].at >= was.at

    def _changes_by_player(self) -> defaultdict[int, list[_Change]]:
        changes: defaultdict[int, list[_Change]] = defaultdict(list)
        for change in self.changes:
            games = filter(None, (each.get(change.game_id or 0) for each in (self.removed, self.added)))
            for player in [change.player_id] if change.player_id else collect_player_ids(games):
                changes[player].append(change)
        return changes


def _reason(change: _Change) -> Reason:
    """A reset's id is below zero, and is no game's."""
    return change.cause, change.game_id if (change.game_id or 0) > 0 else None
