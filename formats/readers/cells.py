"""Small things that several formats write alike."""

import re
import unicodedata

from formats.records import quote_cell
from ratings.engine.disciplines import DESCRIPTIONS, Description

LONGEST_EVENT = 200


def normalize_heading(cell: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", cell).casefold())


def find_description(name: str) -> Description:
    if name.casefold() not in DESCRIPTIONS:
        raise ValueError(f"the game {quote_cell(name)} is none of {', '.join(DESCRIPTIONS)}")
    return DESCRIPTIONS[name.casefold()]


def read_number(cell: str, what: str) -> float | None:
    """Also 6,5 and 6½, and 19x19 for a board."""
    if not cell:
        return None
    spelled = (
        re.sub(r"^(\d+) ?[x×:] ?\1$", r"\1", cell).replace(",", ".").replace("½", ".5").replace("−", "-")
    )
    if not re.fullmatch(r"[-+]?([0-9]{1,6}(\.[0-9]*)?|\.[0-9]+)", spelled):
        raise ValueError(f"the {what} {quote_cell(cell)} is not a number")
    return float(spelled)


def read_board_size(cell: str) -> int | None:
    size = read_number(cell, "board_size")
    if size and size % 1:
        raise ValueError("the board_size is not a whole number")
    return int(size) if size else None


def clean_event_name(text: str) -> str:
    return "" if text.strip() == "?" else " ".join(text.split())[:LONGEST_EVENT]


def read_person(name: str) -> str:
    """Programs differ on the space after a surname's comma."""
    if name.strip() in ("", "?"):
        raise ValueError("a player has no name")
    return re.sub(r" ?, ?", ", ", " ".join(name.split())).strip(", ")
