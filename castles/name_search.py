"""Finding names from a few typed letters. `static/rookery/name-search.js` has the same rules."""

import re
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import TypeVar

from accounts.names import LONGEST_NAME, normalize_for_search

T = TypeVar("T")

# Fewer Latin letters than this are inside too many names.
_SHORTEST_INSIDE = 3


class Fit(IntEnum):
    """How typed text fits a name, best first. The examples are for Ana Silva."""

    WHOLE = 0  # ana silva
    WORD_STARTS = 1  # sil, s ana
    RUN_TOGETHER = 2  # as, sa, asi
    INSIDE = 3  # ilv


def search_by_name(items: Iterable[T], typed: str, name: Callable[[T], str] = str) -> list[T]:
    """Return the items whose name fits the text, the best fits first and otherwise in the order given.

    Case, accents and the order of words are ignored. Blank text fits every name.
    """
    typed = typed[: 2 * LONGEST_NAME]
    if not typed.strip():
        return list(items)
    fits = [(fit, item) for item in items if (fit := find_fit(typed, name(item))) is not None]
    return [item for _fit, item in sorted(fits, key=lambda pair: pair[0])]


def find_fit(typed: str, name: str) -> Fit | None:
    starts = ["".join(parts) for parts in _split_words(typed)]
    if not starts:
        return Fit.INSIDE if typed.strip() in name else None
    name_words = _split_words(name)
    # O'Connor is found by "oconnor" and by "connor".
    words = [word for parts in name_words for word in ("".join(parts), *parts[1:])]
    letters, name_letters = "".join(starts), "".join(map("".join, name_words))
    if letters == name_letters:
        return Fit.WHOLE
    if _start_different_words(starts, words):
        return Fit.WORD_STARTS
    if len(starts) == 1:
        readings = [list(letters), *([letters[:cut], letters[cut:]] for cut in range(1, len(letters)))]
        if any(_start_different_words(reading, words) for reading in readings):
            return Fit.RUN_TOGETHER
    if letters in name_letters and (len(letters) >= _SHORTEST_INSIDE or not typed.isascii()):
        return Fit.INSIDE
    return None


def _split_words(text: str) -> list[list[str]]:
    """Return each word as its parts between hyphens, apostrophes and the like."""
    words = normalize_for_search(text).replace(",", " ").split()
    return [parts for word in words if (parts := re.findall(r"[a-z0-9]+", word))]


def _start_different_words(starts: list[str], words: list[str]) -> bool:
    unused = list(words)
    # The longest goes first, or the "a" of "a an" could take the only word that "an" fits.
    for start in sorted(starts, key=len, reverse=True):
        word = next((each for each in unused if each.startswith(start)), None)
        if word is None:
            return False
        unused.remove(word)
    return True
