"""The command line: `rookery X` when installed, `python manage.py X` in a checkout."""

import io
import sys
from argparse import ArgumentError, ArgumentParser
from contextlib import suppress
from importlib import import_module
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError

from rookery import environment

_USAGE = """\
usage: rookery COMMAND [options]

  serve              Serve the site. Start here.
  import_results     Enter a file's games, and rate them
  export_ratings     Print every rating as CSV
  pair_round         Pair and publish a tournament's next round
  export_tournament  Print a tournament's standings, or its federation's file
  verify_ratings     Check the stored ratings against a replay
  rebuild_ratings    Work every rating out again
  rate               Print the rating list that a file gives
  evaluate           Score the rating systems on a file
  backup             Write the whole installation to one file
  restore            Load a backup into a new database
  changepassword     Set a login's password

"rookery COMMAND --help" gives its options, and "rookery help --commands" lists Django's commands too."""


def main() -> None:
    # Names come in every script, whatever the terminal's locale says. Windows would also add a second
    # carriage return to each line of CSV.
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors, newline="\n")
    if sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
        print(_USAGE)
    elif sys.argv[1:] in (["version"], ["--version"]):
        print(version("rookery"))
    else:
        _run_command()


def _run_command() -> None:
    try:
        if sys.argv[1] == "serve":
            _choose_data_folder(sys.argv[2:])
        # Django would hide a bad setting behind "Unknown command".
        import_module("rookery.settings")
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except OperationalError as error:
        sys.exit(f"The database failed: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _choose_data_folder(serve_arguments: list[str]) -> None:
    """Switch to the demo's folder if `--demo` is given. This must happen before the settings are read."""
    parser = ArgumentParser(add_help=False, exit_on_error=False)
    parser.add_argument("--demo", action="store_true")
    parser.add_argument("--port", type=int, default=environment.DEFAULT_PORT)
    # A bad option is left for the command's own parser to report.
    with suppress(ArgumentError):
        options = parser.parse_known_args(serve_arguments)[0]
        if options.demo:
            environment.use_demo_folder(options.port)
