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
    # Whether the rating has been calibrated since, so that nobody saw this GoR at the time.
    is_restated: bool = False


class Run(NamedTuple):
    last_event: int
    games: int


def compute_strength(gor: float) -> float:
    """In dan, to one decimal, halves going up."""
    return floor(round((gor - 2000) / 10, 6) + 0.5) / 10


def find_dan(gor: float) -> int:
    """0 below the first. Seven dan takes 7.5."""
    return (
        _HIGHEST_DAN
        if compute_strength(gor) >= _HIGHEST_DAN + 0.5
        else max(0, min(floor(compute_strength(gor)), _HIGHEST_DAN - 1))
    )


def find_first_run(events: Sequence[Event]) -> Run | None:
    """Ten games or more, ending at least as strong as after the event before them."""
    for last in range(len(events)):
        games = 0
        for first in range(last, 0, -1):
            games += events[first].games
            if games >= GAMES_IN_A_RUN and compute_strength(events[last].gor) >= compute_strength(
                events[first - 1].gor
            ):
                return Run(last, games)
    return None


def find_earned_dan(spells: Sequence[Sequence[Event]]) -> int:
    """The highest dan. Rank resets divide a history into spells, and each needs a run of its own."""
    dans = [0]
    for events in spells:
        if run := find_first_run(events):
            dans += (find_dan(event.gor) for event in events[run.last_event :] if not event.is_restated)
    return max(dans)
