"""A tournament as the EGD and FESA writers are given it: a row for each player, in order of place."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from anyascii import anyascii

from ratings.engine.disciplines import Odds


@dataclass(frozen=True)
class Cell:
    """One player's round."""

    # The opponent's row, counted from 1. It is 0 unless there was a game to rate.
    opponent: int
    # "+", "=" or "-".
    mark: str
    moves_first: bool = False
    odds: Odds = field(default_factory=Odds)


@dataclass(frozen=True, kw_only=True)
class Row:
    name: str
    # Such as "5k", or empty.
    rank: str
    rating: int | None
    federation_id: str
    points: Decimal
    # By code, in the order that they apply.
    tiebreaks: Mapping[str, Decimal | None]
    cells: Sequence[Cell]


@dataclass(frozen=True, kw_only=True)
class Crosstable:
    name: str
    starts_on: date
    ends_on: date
    city: str = ""
    country: str = ""
    time_control: str = ""
    # The EGF's class of the tournament, from "A" to "D".
    egf_class: str = ""
    rows: Sequence[Row]


def split_name(name: str) -> tuple[str, str]:
    """Return the surname and the given names. The surname ends at a comma, or else at a space."""
    surname, _, given = name.partition("," if "," in name else " ")
    return surname.strip(), given.strip()


def clean_text(text: str, encoding: str) -> str:
    """Return the text on one line, in letters that the encoding has, and without the tables' separators."""
    letters = "".join(each if each.encode(encoding, "ignore") else anyascii(each) for each in text)
    return " ".join(re.sub(r"[;|\[\]]", " ", letters).split())


def format_number(number: Decimal, decimals: int = 0) -> str:
    """Return the number exactly, with at least this many decimals."""
    needed = len(f"{number:f}".partition(".")[2].rstrip("0"))
    return f"{number:.{max(decimals, needed)}f}"


def align_columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """Return a line for each row, with its cells padded to line up. Every row has the same length."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [" ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
