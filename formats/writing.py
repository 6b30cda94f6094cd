"""The list of writers. To add a format, write a module in `formats.writers` and add it to `WRITERS`."""

from collections.abc import Iterable
from typing import Protocol

from formats.writers import csv, pgn, xlsx
from formats.writers.rows import ExportedGame


class Writer(Protocol):
    """A module that writes one format."""

    CONTENT_TYPE: str
    # The only discipline that the format can hold, or None for all. The caller selects the games.
    DISCIPLINE: str | None

    def write_games(self, games: Iterable[ExportedGame], site: str) -> bytes:
        """Return the file. `site` is the Castle's name."""


# By the file's extension.
WRITERS: dict[str, Writer] = {"csv": csv, "xlsx": xlsx, "pgn": pgn}
