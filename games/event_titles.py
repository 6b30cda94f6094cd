"""Changing the title of the event that games belong to."""

from core.bulk import pack_ids
from games.models import Game, GameQuerySet
from ratings import pending_changes
from ratings.models import Cause


def set_event_title(games: GameQuerySet, title: str) -> None:
    """Give the games this title, in the ledger's copy too. The caller checks permission."""
    ids = list(games.exclude(event=title).values_list("pk", flat=True))
    renamed = Game.objects.filter(pk__in=pack_ids(ids))
    renamed.update(event=title)
    for game in renamed.for_rating():
        pending_changes.queue_game(game.discipline, game.as_played(), Cause.CORRECTED)
