"""Which member a typed name means. Only whole words decide it; anything less is a question."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from accounts.models import Player
from accounts.names import add_player_number, normalize_for_search


class Match(NamedTuple):
    """`player` is None unless it is certain. `candidates` are then those to ask about."""

    player: Player | None
    candidates: list[Player]


def match_name(typed: str, members: Sequence[Player]) -> Match:
    """Letter case, accents and the order of words do not matter."""
    words = _words(typed)
    fitting = [each for each in members if set(words) <= set(_words(each.name))] if words else []
    by_number = [each for each in members if typed == add_player_number(each.name, each.pk)]
    # "Ana" beside "Ana Silva" is a member's whole name, and means that member.
    whole = [each for each in fitting if len(_words(each.name)) == len(words)]
    as_spelt = [each for each in members if each.name == typed]
    if found := by_number or as_spelt or whole or fitting:
        return Match(found[0], []) if len(found) == 1 else Match(None, found)
    begun = [
        each
        for each in members
        if words and all(any(own.startswith(word) for own in _words(each.name)) for word in words)
    ]
    return Match(None, begun)


def _words(name: str) -> list[str]:
    return re.findall(r"\w+", normalize_for_search(name))
