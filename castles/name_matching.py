"""Finding the member whom a typed name means."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from accounts.models import Player
from accounts.names import add_player_number, normalize_for_search


class Match(NamedTuple):
    """`player` is set only if the match is certain. Otherwise `candidates` are the members to ask about."""

    player: Player | None
    candidates: list[Player]


def match_name(typed: str, members: Sequence[Player]) -> Match:
    """Return the member whom the name means, or the candidates. Case, accents and word order are ignored.

    The first of these that fits anyone decides: "Name #id", the exact spelling, all of a member's words, some
    of their words. The mere beginnings of words give only candidates.
    """
    words = _split_words(typed)
    by_some_words = [each for each in members if set(words) <= set(_split_words(each.name))] if words else []
    by_number = [each for each in members if typed == add_player_number(each.name, each.pk)]
    # With members "Ana" and "Ana Silva", typing "Ana" means the first.
    by_all_words = [each for each in by_some_words if len(_split_words(each.name)) == len(words)]
    by_spelling = [each for each in members if each.name == typed]
    if matches := by_number or by_spelling or by_all_words or by_some_words:
        return Match(matches[0], []) if len(matches) == 1 else Match(None, matches)
    by_prefix = [
        each
        for each in members
        if words
        and all(any(name_word.startswith(word) for name_word in _split_words(each.name)) for word in words)
    ]
    return Match(None, by_prefix)


def _split_words(name: str) -> list[str]:
    return re.findall(r"\w+", normalize_for_search(name))
