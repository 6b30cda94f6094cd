"""Who has met whom lately, and what therefore keeps two people from being paired."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import timedelta
from enum import Enum, auto

from django.db.models import Q
from django.utils import timezone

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
        now = timezone.now()
        self._night = night
        # For each pair, how many days before this night each of their games was.
        self.days_ago: defaultdict[Pair, list[int]] = defaultdict(list)
        # How many more games each player has had moving first than second.
        self.colours: Counter[int] = Counter()
        # For each pair, how many of their games count towards the repeat cap now.
        self._in_window: Counter[Pair] = Counter()
        played = Q(status__in=PLAYED, discipline=night.discipline)
        games = Game.objects.filter(played, Q(first__in=ids) | Q(second__in=ids), played_at__gt=now - LATELY)
        for game in games.only("first", "second", "day", "played_at", "colours_known", "friendly"):
            pair = frozenset((game.first_id, game.second_id))
            self.days_ago[pair].append(max(0, (night.day - game.day).days))
            self._in_window[pair] += not game.friendly and now - game.played_at < _REPEAT_WINDOW
            if game.colours_known:
                self.colours.update({game.first_id: 1, game.second_id: -1})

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


def make_pair(one: Person, other: Person) -> Pair:
    return frozenset((one.player.pk, other.player.pk))
