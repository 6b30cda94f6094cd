"""Queues work for the rating worker. This is how other apps tell the ratings about a change.

Call these functions inside the transaction that makes the change. A new pending change replaces any earlier
one for the same game or level, so the order in which they are applied does not matter.
"""

import json
from collections.abc import Iterable, Mapping
from contextvars import ContextVar

from django.db import connection, transaction
from django.utils import timezone

from core.background import wake_task
from core.bulk import PreparedRows, insert_dicts, pack_ids, split_into_chunks
from ratings.engine.rules import Played
from ratings.models import Cause, OwedRebuild, PendingChange

_is_wake_needed = ContextVar("wake_is_owed", default=False)


def queue_game(discipline: str, game: Played, cause: Cause) -> None:
    """Queue a new or corrected game, or a rank reset, and wake the worker after the commit."""
    _replace_pending_change(
        PendingChange(discipline=discipline, game_id=game.game_id, game=game._asdict(), cause=cause)
    )


def queue_withdrawal(discipline: str, game_id: int, cause: Cause) -> None:
    """Queue the removal of a game or rank reset from the ledger, and wake the worker after the commit."""
    _replace_pending_change(PendingChange(discipline=discipline, game_id=game_id, cause=cause))


def prepare_imported_games(batch_id: int, games: Iterable[tuple[Played, str]]) -> PreparedRows:
    """Return the bulk changes for an import's games, given as (game, discipline), for the import to insert.

    They are hidden from the worker until the import is published. Insert the oldest games first.
    """
    shared = batch_id, Cause.IMPORTED.value, True, connection.ops.adapt_datetimefield_value(timezone.now())
    columns = "batch_id", "cause", "bulk", "created_at", "discipline", "game_id", "game"
    rows = [(*shared, discipline, game.game_id, json.dumps(game._asdict())) for game, discipline in games]
    return PreparedRows(PendingChange, columns, rows)


def queue_removed_games(games: list[tuple[str, int]]) -> None:
    """Queue the removal of an undone import's games, given as (discipline, game id), as bulk changes."""
    PendingChange.objects.filter(game_id__in=pack_ids(game_id for _discipline, game_id in games)).delete()
    shared = {"cause": Cause.UNDONE.value, "bulk": True}
    insert_dicts(PendingChange, [shared | {"discipline": name, "game_id": pk} for name, pk in games])


def queue_levels(discipline: str, levels: Mapping[int, float | None], *, bulk: bool = False) -> None:
    """Queue starting levels by player id; None removes one. Unless `bulk`, wake the worker on commit."""
    for players in split_into_chunks(levels):
        PendingChange.objects.filter(discipline=discipline, player_id__in=players).delete()
        PendingChange.objects.bulk_create(
            PendingChange(
                discipline=discipline, player_id=each, level=levels[each], cause=Cause.LEVEL, bulk=bulk
            )
            for each in players
        )
    if not bulk:
        _wake_after_commit()


def queue_rebuild(discipline: str, cause: Cause, **new_constants: object) -> None:
    """Queue a rebuild of the pool. `new_constants` take effect when the rebuild starts."""
    OwedRebuild.objects.create(discipline=discipline, cause=cause, new_constants=new_constants)


def _replace_pending_change(change: PendingChange) -> None:
    PendingChange.objects.filter(game_id=change.game_id).delete()
    change.save()
    _wake_after_commit()


def _wake_after_commit() -> None:
    _is_wake_needed.set(True)
    transaction.on_commit(_wake_worker)


def _wake_worker() -> None:
    # A transaction that changes many games registers this many times. Only the first call sends a message.
    if not _is_wake_needed.get():
        return
    _is_wake_needed.set(False)
    wake_task("ratings.tasks.apply_changes")
