from collections.abc import Mapping

from django.db import transaction

from accounts.models import Player
from core.bulk import split_into_chunks
from ratings import pending_changes
from ratings.engine.disciplines.base import Level
from ratings.level_requests import save_levels
from ratings.models import Source, StartingLevel


def set_imported_levels(discipline: str, levels: Mapping[Player, Level]) -> list[Player]:
    """Returns the players left as they were: an import overrides nobody's own choice."""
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
    """Undo an import of levels, except where a level has been chosen since."""
    imported = StartingLevel.objects.filter(discipline=discipline, source=Source.IMPORTED)
    restored: dict[int, float | None] = {}
    for player, old in before.items():
        row = imported.filter(player=player)
        if row.update(rating=old[0], rank=old[1]) if old else row.delete()[0]:
            restored[player] = old[0] if old else None
    pending_changes.queue_levels(discipline, restored, bulk=True)
