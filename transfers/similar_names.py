"""Finds names that may be one person's. The preview suggests them, and never applies them by itself."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from functools import lru_cache

from accounts.names import normalize_for_search

_MOST_SUGGESTIONS = 3
# A word that more names share than this, such as "Player", is not used to find candidates.
_MOST_SHARING_A_WORD = 200


def find_similar_names(names: Iterable[str], candidates: Iterable[str]) -> dict[str, list[str]]:
    """Return the first few similar candidates of each name that has any. They share a whole word with it."""
    by_word: defaultdict[str, set[str]] = defaultdict(set)
    for candidate in candidates:
        for word in _split_words(candidate):
            by_word[word].add(candidate)
    found = {}
    for name in names:
        groups = (by_word[word] for word in _split_words(name) if len(word) > 1)
        near = {each for group in groups if len(group) <= _MOST_SHARING_A_WORD for each in group} - {name}
        if alike := sorted(each for each in near if _are_similar(_split_words(name), _split_words(each))):
            found[name] = alike[:_MOST_SUGGESTIONS]
    return found


def sort_by_spelling(names: list[str], uses: Callable[[str], int]) -> list[str]:
    """Return the best spellings first: by uses, then by words written in full, then in the order given."""
    return sorted(names, key=lambda name: (-uses(name), -sum(len(word) > 1 for word in _split_words(name))))


@lru_cache(maxsize=10_000)
def _split_words(name: str) -> list[str]:
    return re.findall(r"\w+", normalize_for_search(name))


def _are_similar(one: list[str], other: list[str]) -> bool:
    """Return whether each word of the shorter name matches a word of the longer, in any order."""
    shorter, longer = sorted([one, other], key=len)
    spare = [word for word in longer if word not in shorter]
    for word in (word for word in shorter if word not in longer):
        fitting = next((each for each in spare if _are_similar_words(word, each)), None)
        if fitting is None:
            return False
        spare.remove(fitting)
    return True


def _are_similar_words(one: str, other: str) -> bool:
    """Return whether one word starts the other, or they differ by about a typing slip."""
    if not (one + other).isalpha():
        return False
    return one.startswith(other) or other.startswith(one) or SequenceMatcher(None, one, other).ratio() >= 0.8
