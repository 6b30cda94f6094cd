"""How the rest of Rookery tells the ratings of a change. Call these inside the change's own transaction.

A game or level has one pending change at most, its latest, so the order of draining cannot matter.
"""

import json
from collections.abc import Iterable, Mapping
from contextvars import ContextVar

from django.db import connection, transaction
from django.utils import timezone

from core.background import wake_task
from core.bulk import insert_rows, split_into_chunks
from ratings.engine.rules import Played
from ratings.models import Cause, OwedRebuild, PendingChange

_wake_is_owed = ContextVar("wake_is_owed", default=False)


def queue_game(discipline: str, game: Played, cause: Cause) -> None:
    _replace(PendingChange(discipline=discipline, game_id=game.game_id, game=game._asdict(), cause=cause))


def queue_withdrawal(discipline: str, game_id: int, cause: Cause) -> None:
    _replace(PendingChange(discipline=discipline, game_id=game_id, cause=cause))


def queue_imported_games(discipline: str, games: Iterable[Played]) -> None:
    """New games in bulk. They wake nobody: the importer or the sweep drains them, oldest first."""
    shared = discipline, Cause.IMPORTED.value, True, connection.ops.adapt_datetimefield_value(timezone.now())
    columns = "discipline", "cause", "bulk", "created_at", "game_id", "game"
    for chunk in split_into_chunks(sorted(games)):
        insert_rows(
            PendingChange, columns, ((*shared, each.game_id, json.dumps(each._asdict())) for each in chunk)
        )


def queue_removed_games(games: list[tuple[str, int]]) -> None:
    """Disciplines and ids, in bulk."""
    PendingChange.objects.filter(game_id__in=[game_id for _discipline, game_id in games]).delete()
    changes = (
        PendingChange(discipline=name, game_id=pk, cause=Cause.UNDONE, bulk=True) for name, pk in games
    )
    PendingChange.objects.bulk_create(changes)


def queue_levels(discipline: str, levels: Mapping[int, float | None], *, bulk: bool = False) -> None:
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
    OwedRebuild.objects.create(discipline=discipline, cause=cause, new_constants=new_constants)


def _replace(change: PendingChange) -> None:
    PendingChange.objects.filter(game_id=change.game_id).delete()
    change.save()
    _wake_after_commit()


def _wake_after_commit() -> None:
    _wake_is_owed.set(True)
    transaction.on_commit(_wake)


def _wake() -> None:
    # Once is enough for a transaction that changed many games.
    if not _wake_is_owed.get():
        return
    _wake_is_owed.set(False)
    wake_task("ratings.tasks.apply_changes")
