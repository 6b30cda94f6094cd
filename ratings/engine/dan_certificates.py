"""The British Go Association's conditions for a dan certificate."""

from collections.abc import Sequence
from math import floor
from typing import NamedTuple

GAMES_IN_A_RUN = 10
_HIGHEST_DAN = 7


class Event(NamedTuple):
    """A player's games at one event, and their GoR after it."""

    games: int
    gor: float
    # True if a later calibration recomputed this GoR. Such an event earns no dan.
    is_restated: bool = False


class Run(NamedTuple):
    """A qualifying run of events: the index of its last event, and its number of games."""

    last_event: int
    games: int


def compute_strength(gor: float) -> float:
    """Return the strength in dan, to one decimal, with halves rounded up."""
    return floor(round((gor - 2000) / 10, 6) + 0.5) / 10


def find_dan(gor: float) -> int:
    """Return the dan that this GoR qualifies for, or 0. Seven dan takes a strength of 7.5."""
    strength = compute_strength(gor)
    if strength >= _HIGHEST_DAN + 0.5:
        return _HIGHEST_DAN
    return max(0, min(floor(strength), _HIGHEST_DAN - 1))


def find_first_run(events: Sequence[Event]) -> Run | None:
    """Return the first run of ten games or more that ends no weaker than the event before it."""
    for last in range(len(events)):
        games = 0
        for first in range(last, 0, -1):
            games += events[first].games
            before, after = compute_strength(events[first - 1].gor), compute_strength(events[last].gor)
            if games >= GAMES_IN_A_RUN and after >= before:
                return Run(last, games)
    return None


def find_earned_dan(spells: Sequence[Sequence[Event]]) -> int:
    """Return the highest dan earned, or 0. Rank resets divide a history into spells; each needs a run."""
    dans = [0]
    for events in spells:
        if run := find_first_run(events):
            dans += (find_dan(event.gor) for event in events[run.last_event :] if not event.is_restated)
    return max(dans)
