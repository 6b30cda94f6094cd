"""The `pair_round` command."""

import csv
from argparse import ArgumentParser
from typing import Any

from core.commands import DatabaseCommand
from core.spreadsheets import escape_formula
from tournaments.management.section_options import add_section_options, find_section
from tournaments.rounds import pair_and_publish
from tournaments.snapshots import read_boards


class Command(DatabaseCommand):
    help = "Pair and publish a tournament's next round, and print its boards as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_section_options(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        section = find_section(options)
        round_ = pair_and_publish(actor=None, section=section)
        names = {each.pk: escape_formula(str(each)) for each in section.entrants.select_related("player")}
        boards = read_boards(round_.pairings.made_by_pairing())
        games = [
            (each.number, names[each.board.first], names[each.board.second])
            for each in boards
            if each.board.second
        ]
        byes = [names[each.board.first] for each in boards if not each.board.second]
        writer = csv.writer(self.stdout, lineterminator="\n")
        writer.writerow(["board", "first", "second"])
        writer.writerows(games)
        writer.writerows((number, name, "") for number, name in enumerate(byes, games[-1][0] + 1))
