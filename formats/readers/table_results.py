"""Reads the result cell of a results table: a score, a colour, a letter or the winner's name."""

import re
from functools import lru_cache

from core.coded_errors import CodedError
from formats.dates import is_date_like
from formats.errors import FileCode
from formats.records import DRAW, FIRST_WON, REVERSED, SECOND_WON, quote_cell
from ratings.engine.disciplines import Description

# The pairs of player columns that say who had which colour.
COLOURED_PAIRS = ("first", "second"), ("white", "black")
# The pattern of each thing that a cell can mean. The empty key is a game that was not played.
_SCORES = {
    FIRST_WON: r"1(\.0)?([-:]0(\.0)?)?|win|won",
    SECOND_WON: r"0(\.0)?([-:]1(\.0)?)?|l|loss|lost",
    DRAW: r"(1/2|½|0?\.5|=)([-:](1/2|½|0?\.5|=))?|d|drawn?|jigo|tie|remis|持碁",
    "white": r"w(hite)?(\+.*|wins|won)?",
    "black": r"b(lack)?(\+.*|wins|won)?",
    "": r"[-+][/:]?[-+]|[01]f?-[01]f+|f-1|1f-0|0-0|\*|bye|forfeit|default|[bw]\+f(orfeit)?",
}


def read_result(
    written: str,
    one: str,
    other: str,
    pair: tuple[str, str],
    description: Description,
    *,
    w_is_a_win: bool,
    left_is_white: bool,
) -> str:
    """Return the result from the side of the player `one`, whose column is the first role in `pair`."""
    score = classify_result(written)
    if pair == ("winner", "loser"):
        return DRAW if score == DRAW and written != one else FIRST_WON
    if written.casefold() in (one.casefold(), other.casefold()):
        return FIRST_WON if written.casefold() == one.casefold() else SECOND_WON
    if written.casefold() == "w" and w_is_a_win:
        score = FIRST_WON
    if score in ("white", "black") and pair in COLOURED_PAIRS:
        one_is_white = pair[0] == "white" or description.shades[0] == "light"
        return FIRST_WON if (score == "white") == one_is_white else SECOND_WON
    if score in REVERSED:
        # In chess a score is White's. Elsewhere it is that of the name on the left.
        is_blacks = pair[0] == "white" and not left_is_white and description.shades[0] != "light"
        return REVERSED[score] if is_blacks else score
    if not written:
        raise CodedError(FileCode.EMPTY_RESULT)
    if score:
        raise CodedError(FileCode.RESULT_NAMES_COLOUR, cell=quote_cell(written))
    if is_date_like(written) or re.fullmatch(r"\d\d?[-. ][A-Za-z]{3}|[A-Za-z]{3}[-. ]\d\d?", written):
        raise CodedError(FileCode.RESULT_IS_DATE, cell=quote_cell(written))
    raise CodedError(FileCode.UNKNOWN_RESULT, cell=quote_cell(written))


@lru_cache(maxsize=1000)
def classify_result(written: str) -> str | None:
    """Return the key of `_SCORES` that a cell matches, or None."""
    plain = re.sub(r"\s", "", written.casefold()).translate(str.maketrans("–—−,", "---."))
    return next((score for score, pattern in reversed(_SCORES.items()) if re.fullmatch(pattern, plain)), None)
