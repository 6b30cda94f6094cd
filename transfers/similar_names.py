"""Names that may be one person's. They are only ever suggested."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from functools import lru_cache

from accounts.names import normalize_for_search

_MOST_SUGGESTIONS = 3
# A word that more names share than this, such as "Player", picks nobody out.
_MOST_SHARING_A_WORD = 200


def find_similar_names(names: Iterable[str], candidates: Iterable[str]) -> dict[str, list[str]]:
    by_word: defaultdict[str, set[str]] = defaultdict(set)
    for candidate in candidates:
        for word in _words(candidate):
            by_word[word].add(candidate)
    found = {}
    for name in names:
        groups = (by_word[word] for word in _words(name) if len(word) > 1)
        near = {each for group in groups if len(group) <= _MOST_SHARING_A_WORD for each in group} - {name}
        if alike := sorted(each for each in near if _alike(_words(name), _words(each))):
            found[name] = alike[:_MOST_SUGGESTIONS]
    return found


def sort_by_spelling(names: list[str], uses: Callable[[str], int]) -> list[str]:
    """The commonest, then the one with most words written out, then the earliest. Length is no merit."""
    return sorted(names, key=lambda name: (-uses(name), -sum(len(word) > 1 for word in _words(name))))


@lru_cache(maxsize=10_000)
def _words(name: str) -> list[str]:
    return re.findall(r"\w+", normalize_for_search(name))


def _alike(one: list[str], other: list[str]) -> bool:
    """In any order, each word of the shorter is one of the longer's, or its start, or a slip of the pen."""
    shorter, longer = sorted([one, other], key=len)
    spare = [word for word in longer if word not in shorter]
    for word in (word for word in shorter if word not in longer):
        fitting = next((each for each in spare if _same_word(word, each)), None)
        if fitting is None:
            return False
        spare.remove(fitting)
    return True


def _same_word(one: str, other: str) -> bool:
    if not (one + other).isalpha():
        return False
    return one.startswith(other) or other.startswith(one) or SequenceMatcher(None, one, other).ratio() >= 0.8
