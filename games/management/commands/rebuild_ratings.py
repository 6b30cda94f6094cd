from argparse import ArgumentParser
from functools import partial
from typing import Any

from accounts.commands import DatabaseCommand, progress
from games.replaying import count_for_rating, disciplines_in_use, games_for_rating
from ratings import recount, worker
from ratings.engine.disciplines.shogi import HANDICAP_TABLES, Shogi


class Command(DatabaseCommand):
    help = "Recompute every rating from the games. The site stays up meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--shogi-handicaps", choices=HANDICAP_TABLES, help="from now on, value them by this table"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        games = rewritten = 0
        table = options["shogi_handicaps"]
        new_constants = {Shogi.name: {"handicap_table": table}} if table else {}
        for discipline in sorted({*disciplines_in_use(), *new_constants}):
            total = count_for_rating(discipline)
            with progress(f"Replaying {discipline}", total) as advance:
                replayed = partial(games_for_rating, discipline, advance)
                rewritten += recount.rebuild(discipline, replayed, **new_constants.get(discipline, {}))
            games += total
        worker.drain(bulk=True, wait=True)
        self.stdout.write(f"The ratings are rebuilt. Games: {games:,}. Rows rewritten: {rewritten:,}.")
