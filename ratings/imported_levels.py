"""Starting levels that an import sets, and their restoration when the import is undone."""

from collections.abc import Mapping

from django.db import transaction

from accounts.models import Player
from core.bulk import split_into_chunks
from ratings import pending_changes
from ratings.engine.disciplines.base import Level
from ratings.level_requests import save_levels
from ratings.models import Source, StartingLevel


def set_imported_levels(discipline: str, levels: Mapping[Player, Level]) -> list[Player]:
    """Store and queue imported starting levels, and return the players whose level was refused.

    An import never changes the level of a player who has a voice, or a level that was not itself imported.
    The caller checks who may import.
    """
    stored = {
        each.player_id: each
        for chunk in split_into_chunks(levels)
        for each in StartingLevel.objects.filter(discipline=discipline, player__in=chunk)
    }
    changed, untouched = [], []
    for player, (rating, rank) in levels.items():
        old = stored.get(player.pk)
        if old and old.rating == rating:
            continue
        if player.has_voice or (old and old.source != Source.IMPORTED):
            untouched.append(player)
        else:
            changed.append(
                StartingLevel(player=player, rating=rating, rank=str(rank or ""), source=Source.IMPORTED)
            )
    save_levels(discipline, changed)
    pending_changes.queue_levels(discipline, {each.player_id: each.rating for each in changed}, bulk=True)
    return untouched


@transaction.atomic
def restore_imported_levels(discipline: str, before: Mapping[int, tuple[float, str] | None]) -> None:
    """Undo an import's starting levels, except those that have been replaced by a choice since.

    `before` maps each player id to the earlier (rating, rank), or to None if there was no level. The caller
    checks who may undo the import.
    """
    imported = StartingLevel.objects.filter(discipline=discipline, source=Source.IMPORTED)
    restored: dict[int, float | None] = {}
    for player, old in before.items():
        row = imported.filter(player=player)
        if old:
            rating, rank = old
            if row.update(rating=rating, rank=rank):
                restored[player] = rating
        elif row.delete()[0]:
            restored[player] = None
    pending_changes.queue_levels(discipline, restored, bulk=True)
