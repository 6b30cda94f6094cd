"""The `rebuild_ratings` command."""

from argparse import ArgumentParser
from typing import Any

from core.commands import DatabaseCommand, show_progress
from games.rating_inputs import count_games_for_rating, list_disciplines_in_use
from games.rebuild import rebuild_pool
from ratings import worker
from ratings.engine.disciplines.shogi import HANDICAP_TABLES, Shogi
from ratings.models import Cause, get_constants
from ratings.pending_changes import queue_rebuild


class Command(DatabaseCommand):
    help = "Recompute every rating from the games. The site stays up meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--shogi-handicaps", choices=HANDICAP_TABLES, help="from now on, value them by this table"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        games = rewritten = 0
        if table := options["shogi_handicaps"]:
            get_constants(Shogi.name)
            queue_rebuild(Shogi.name, Cause.REBUILT, handicap_table=table)
        for discipline in list_disciplines_in_use():
            total = count_games_for_rating(discipline)
            with show_progress(f"Replaying {discipline}", total) as advance:
                rewritten += rebuild_pool(discipline, advance)
            games += total
        worker.apply_pending_changes(bulk=True, wait=True)
        self.stdout.write(f"The ratings are rebuilt. Games: {games:,}. Rows rewritten: {rewritten:,}.")
