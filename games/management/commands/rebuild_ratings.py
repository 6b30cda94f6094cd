from argparse import ArgumentParser
from typing import Any

from accounts.commands import DatabaseCommand, progress
from games.replaying import count_for_rating, disciplines_in_use, rebuild
from ratings import worker
from ratings.engine.disciplines.shogi import HANDICAP_TABLES, Shogi
from ratings.models import Cause, constants_of
from ratings.pending import owe_rebuild


class Command(DatabaseCommand):
    help = "Recompute every rating from the games. The site stays up meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--shogi-handicaps", choices=HANDICAP_TABLES, help="from now on, value them by this table"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        games = rewritten = 0
        if table := options["shogi_handicaps"]:
            constants_of(Shogi.name)
            owe_rebuild(Shogi.name, Cause.REBUILT, handicap_table=table)
        for discipline in disciplines_in_use():
            total = count_for_rating(discipline)
            with progress(f"Replaying {discipline}", total) as advance:
                rewritten += rebuild(discipline, advance)
            games += total
        worker.drain(bulk=True, wait=True)
        self.stdout.write(f"The ratings are rebuilt. Games: {games:,}. Rows rewritten: {rewritten:,}.")
