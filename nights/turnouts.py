"""Counting the people and games of club days.

A person counts if they checked in or played, and a game counts once someone has reported it.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date

from django.db.models import Min, QuerySet

from castles.models import Castle
from games.models import PLAYED
from nights.models import Attendance, Night
from nights.night_games import get_night_games

_DAYS_OF_ATTENDANCE = 52
# Stands for all of a Castle's disciplines together.
_ALL = ""


@dataclass(frozen=True)
class Turnout:
    """One club day's counts, for one discipline or, if `discipline` is empty, for all together."""

    day: date
    discipline: str
    people: int
    # Those who were there for the first time, or for the first time in this discipline.
    newcomers: int
    games: int
    by_discipline: list["Turnout"]


def count_people(night: Night) -> int:
    """Return how many checked in to the night or played in one of its games."""
    checked_in = _get_check_ins(night.castle).filter(night=night).values_list("player", flat=True)
    pairs = get_night_games(night).filter(status__in=PLAYED).values_list("first", "second")
    return len(set(checked_in).union(*pairs))


def count_turnouts(castle: Castle) -> list[Turnout]:
    """Return the turnouts of the latest club days, newest first, each with its parts `by_discipline`."""
    games, checked_in = castle.games.filter(status__in=PLAYED), _get_check_ins(castle)
    disciplines_by_day: defaultdict[date, set[str]] = defaultdict(set)
    for rows in games, castle.nights.order_by():
        for day, discipline in rows.values_list("day", "discipline").distinct():
            disciplines_by_day[day].add(discipline)
    latest = sorted(disciplines_by_day, reverse=True)[:_DAYS_OF_ATTENDANCE]

    attendees: defaultdict[tuple[date, str], set[int]] = defaultdict(set)
    played: Counter[tuple[date, str]] = Counter()
    for day, discipline, *players in games.filter(day__in=latest).values_list(
        "day", "discipline", "first", "second"
    ):
        for group in discipline, _ALL:
            attendees[day, group].update(players)
            played[day, group] += 1
    lately = checked_in.filter(night__day__in=latest)
    for day, discipline, player in lately.values_list("night__day", "night__discipline", "player"):
        for group in discipline, _ALL:
            attendees[day, group].add(player)

    first_seen: dict[tuple[int, str], date] = {}
    for sightings in (
        games.values_list("first", "discipline").annotate(Min("day")),
        games.values_list("second", "discipline").annotate(Min("day")),
        checked_in.values_list("player", "night__discipline").annotate(Min("night__day")),
    ):
        for player, discipline, day in sightings:
            for group in discipline, _ALL:
                first_seen[player, group] = min(day, first_seen.get((player, group), day))
    newcomers = Counter((day, group) for (_player, group), day in first_seen.items())

    def build_turnout(day: date, group: str) -> Turnout:
        parts = (
            [build_turnout(day, discipline) for discipline in sorted(disciplines_by_day[day])]
            if group == _ALL
            else []
        )
        return Turnout(
            day, group, len(attendees[day, group]), newcomers[day, group], played[day, group], parts
        )

    return [build_turnout(day, _ALL) for day in latest]


def _get_check_ins(castle: Castle) -> QuerySet[Attendance]:
    """Return the Castle's check-ins, without those of applicants who were never admitted."""
    admitted = castle.memberships.filter(joined_at__isnull=False).values("player")
    return Attendance.objects.filter(night__castle=castle, player__in=admitted)
