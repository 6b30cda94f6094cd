import random
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from transfers import similar_names
from transfers.similar_names import _are_similar, _split_words, find_similar_names

WORDS = [
    "J",
    "Jo",
    "John",
    "Jon",
    "Joan",
    "Smith",
    "Smyth",
    "Msith",
    "Schmidt",
    "Müller",
    "Muller",
    "2",
    "22",
]
NAMES = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join), unique=True)


@given(NAMES, NAMES)
def test_the_shortlist_loses_no_name_that_comparing_every_pair_finds(names, candidates):
    def fits(name, candidate):
        own, other = _split_words(name), _split_words(candidate)
        return (
            name != candidate and any(len(w) > 1 for w in set(own) & set(other)) and _are_similar(own, other)
        )

    expected = {name: sorted(each for each in candidates if fits(name, each))[:3] for name in names}
    assert find_similar_names(names, candidates) == {name: each for name, each in expected.items() if each}


def test_names_that_only_share_a_word_are_not_compared():
    dice = random.Random(1)
    words = ["".join(dice.choices("abcdefghijklmnopqrstuvwxyz", k=8)) for _ in range(80)]
    names = [f"{first} {last}" for first in words[:40] for last in words[40:]]
    slip = names[0][:-1] + "é"

    with patch.object(similar_names, "_are_similar", wraps=_are_similar) as compare:
        assert find_similar_names([*names, slip], names) == {slip: [names[0]]}

    assert compare.call_count == 1
