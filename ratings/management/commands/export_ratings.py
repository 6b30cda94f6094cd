"""The `export_ratings` command."""

import csv
from typing import Any

from accounts.models import Gone
from core.commands import DatabaseCommand
from ratings import rating_csv
from ratings.engine.systems.base import Listed
from ratings.models import Rating


class Command(DatabaseCommand):
    help = "Print every rating as CSV, whatever its owner's privacy setting."

    def handle(self, *args: Any, **options: Any) -> None:
        writer = csv.writer(self.stdout, lineterminator="\n")
        writer.writerow(rating_csv.COLUMNS)
        # A merged player has a row until the worker has moved their games, so it is left out. An erased
        # player is listed, because their games are kept.
        rated = Rating.objects.filter(games__gt=0).exclude(player__gone=Gone.MERGED).select_related("player")
        for row in rated.order_by("discipline", "-rating", "player__name", "player").iterator():
            listed = Listed(row.rating, row.games, not row.settled, row.deviation, row.volatility)
            writer.writerow(rating_csv.format_row(row.player.name, row.discipline, listed, row.player_id))
