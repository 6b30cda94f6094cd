"""The `export_tournament` command."""

from argparse import ArgumentParser
from typing import Any

from core.commands import DatabaseCommand
from tournaments.export_checks import list_export_problems
from tournaments.exports import FORMATS, STANDINGS, export_section
from tournaments.management.section_options import add_section_options, find_section


class Command(DatabaseCommand):
    help = "Print a tournament's standings as CSV, or its file for a federation."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_section_options(parser)
        parser.add_argument(
            "--format", choices=FORMATS, default=STANDINGS.name, help="what to print (default: %(default)s)"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        section, format_ = find_section(options), FORMATS[options["format"]]
        self.stdout.write(export_section(section, format_), ending="")
        for problem in list_export_problems(section, format_):
            self.warn(problem.message)
