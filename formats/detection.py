"""The lists of readers, and the choice of one from a file's content.

To add a format, write a module in `formats.readers` and add it to one of the lists.
"""

from typing import Protocol, TypeVar

from formats.readers import egd, fesa, kif, opengotha, pgn, sgf, swiss, trf
from formats.records import Hints, Record, Row

Source_contra = TypeVar("Source_contra", contravariant=True)


class Reader(Protocol[Source_contra]):
    """A module that reads one format, from a text or from the rows of a table."""

    def is_in_format(self, start: Source_contra, /) -> bool:
        """Return whether a file that starts like this is in the format."""

    def read_games(self, source: Source_contra, hints: Hints, /) -> list[Record]:
        """Return the records, with a Problem for each game that cannot be read."""


# They are tried in this order. Whatever none of them recognises is read by `results_table`.
TEXT_READERS: list[Reader[str]] = [opengotha, sgf, pgn, kif, trf, fesa, egd]
ROW_READERS: list[Reader[list[Row]]] = [swiss]
_CHARACTERS_EXAMINED = 50_000


def find_text_reader(text: str) -> Reader[str] | None:
    """Return the first reader that recognises the start of a text."""
    start = text[:_CHARACTERS_EXAMINED]
    return next((reader for reader in TEXT_READERS if reader.is_in_format(start)), None)


def find_row_reader(rows: list[Row]) -> Reader[list[Row]] | None:
    """Return the first reader that recognises the rows of a sheet or a CSV file."""
    return next((reader for reader in ROW_READERS if reader.is_in_format(rows)), None)
