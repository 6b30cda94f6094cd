from functools import partial
from typing import Any

from accounts.commands import DatabaseCommand, progress
from games.replaying import count_for_rating, disciplines_in_use, games_for_rating
from ratings import recount, worker


class Command(DatabaseCommand):
    help = "Recompute every rating from the games. The site stays up meanwhile."

    def handle(self, *args: Any, **options: Any) -> None:
        games = rewritten = 0
        for discipline in disciplines_in_use():
            total = count_for_rating(discipline)
            with progress(f"Replaying {discipline}", total) as advance:
                rewritten += recount.rebuild(discipline, partial(games_for_rating, discipline, advance))
            games += total
        worker.drain(bulk=True, wait=True)
        self.stdout.write(f"The ratings are rebuilt. Games: {games:,}. Rows rewritten: {rewritten:,}.")
