import csv
from typing import Any

from accounts.commands import DatabaseCommand
from accounts.names import as_spreadsheet_text
from ratings.engine.disciplines import DESCRIPTIONS
from ratings.models import Rating


class Command(DatabaseCommand):
    help = "Print every rating as CSV, whatever its owner's privacy setting."

    def handle(self, *args: Any, **options: Any) -> None:
        writer = csv.writer(self.stdout, lineterminator="\n")
        writer.writerow(
            ["player", "game", "rating", "deviation", "volatility", "games", "player_id", "shown", "rank"]
        )
        rated = Rating.objects.filter(games__gt=0).select_related("player")
        for row in rated.order_by("discipline", "-rating", "player__name", "player").iterator():
            numbers = f"{row.rating:.3f}", f"{row.deviation:.3f}", f"{row.volatility:.7f}", row.games
            more = row.player_id, *DESCRIPTIONS[row.discipline].number_and_rank(row.rating)
            writer.writerow([as_spreadsheet_text(row.player.name), row.discipline, *numbers, *more])
