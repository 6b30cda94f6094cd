"""`rookery X` when installed, `python manage.py X` in a checkout."""

import io
import sys
from importlib import import_module
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError

_USAGE = """\
usage: rookery COMMAND [options]

  serve            Serve the site. Start here.
  import_results   Enter a file's games, and rate them
  export_ratings   Print every rating as CSV
  verify_ratings   Check the stored ratings against a replay
  rebuild_ratings  Work every rating out again
  rate             Print the rating list that a file gives
  evaluate         Score the rating systems on a file
  backup           Write the whole installation to one file
  restore          Load a backup into a new database

"rookery COMMAND --help" gives its options, and "rookery help --commands" lists Django's commands too."""


def main() -> None:
    # Names come in every script, whatever the terminal's locale says.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    if sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
        print(_USAGE)
    elif sys.argv[1:] in (["version"], ["--version"]):
        print(version("rookery"))
    else:
        _run_command()


def _run_command() -> None:
    try:
        # Django would hide a bad setting behind "Unknown command".
        import_module("rookery.settings")
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except OperationalError as error:
        sys.exit(f"The database failed: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
