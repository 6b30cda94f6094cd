"""Who has met whom lately, and what therefore keeps two people from being paired."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import timedelta
from enum import Enum, auto

from django.db.models import Q, QuerySet
from django.utils import timezone

from core.queries import filter_by_players
from games.models import PLAYED, Game
from nights.matching import Pair
from nights.models import Night
from nights.room import Person
from ratings.engine.repeat_cap import REPEAT_LIMIT, REPEAT_WINDOW

LATELY = timedelta(weeks=6)
_REPEAT_WINDOW = timedelta(microseconds=REPEAT_WINDOW)


class Obstacle(Enum):
    """A reason why two are not paired that they may be told. Being kept apart is known only to organizers."""

    REPEAT_CAP = auto()
    JUST_MET = auto()
    JUNIORS_APART = auto()


class Meetings:
    """The recent games, in the night's discipline and at any Castle, of the players with these ids."""

    def __init__(self, night: Night, ids: Collection[int]) -> None:
        self._night = night
        # For each pair, how many days before this night each of their games was.
        self.days_ago: defaultdict[Pair, list[int]] = defaultdict(list)
        # How many more games each player has had moving first than second.
        self.colours: Counter[int] = Counter()
        # For each pair, how many of their games count towards the repeat cap now.
        self._in_window: Counter[Pair] = Counter()
        counts_now = Q(friendly=False, played_at__gt=timezone.now() - _REPEAT_WINDOW)
        games = _get_recent_games(night, ids, LATELY).annotate(counts_now=counts_now)
        columns = "first", "second", "day", "colours_known", "counts_now"
        for first, second, day, colours_known, counts in games.values_list(*columns):
            pair = frozenset((first, second))
            self.days_ago[pair].append(max(0, (night.day - day).days))
            self._in_window[pair] += counts
            self.colours[first] += colours_known
            self.colours[second] -= colours_known

    def met_tonight(self, one: Person, other: Person) -> bool:
        return 0 in self.days_ago.get(make_pair(one, other), ())

    def obstacle_between(self, one: Person, other: Person) -> Obstacle | None:
        """Return what stops the matching from pairing these two, or None."""
        if self._in_window[make_pair(one, other)] >= REPEAT_LIMIT:
            return Obstacle.REPEAT_CAP
        if self.met_tonight(one, other) and one.can_rematch(other):
            return Obstacle.JUST_MET
        if self._night.juniors_apart and one.is_junior != other.is_junior:
            return Obstacle.JUNIORS_APART
        return None


def get_capped_pairs(night: Night, ids: Collection[int]) -> set[Pair]:
    """Return the pairs of these players whose next game the repeat cap would not count."""
    games = _get_recent_games(night, ids, _REPEAT_WINDOW).filter(friendly=False)
    counts = Counter(map(frozenset, games.values_list("first", "second")))
    return {pair for pair, count in counts.items() if count >= REPEAT_LIMIT}


def get_kept_apart_pairs(night: Night) -> set[Pair]:
    return set(map(frozenset, night.castle.kept_apart.values_list("one", "other")))


def make_pair(one: Person, other: Person) -> Pair:
    return frozenset((one.player.pk, other.player.pk))


def _get_recent_games(night: Night, ids: Collection[int], period: timedelta) -> QuerySet[Game]:
    since = timezone.now() - period
    recent = Game.objects.filter(status__in=PLAYED, discipline=night.discipline, played_at__gt=since)
    return filter_by_players(recent, ids)
