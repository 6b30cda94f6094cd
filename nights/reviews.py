"""Looking back: a player's recap, a Castle's attendance, and hints of farming."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

from django.db import models
from django.db.models import Min
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Player
from castles.access import require_organizer
from castles.models import Castle
from games.history import Line, lines
from games.models import PLAYED, Game, Status
from games.terms import Result
from nights.models import Attendance, Night
from nights.running import games_of
from ratings.ledger import counted_game_ids
from ratings.visibility import Shown, shown_ratings

_DAYS_OF_ATTENDANCE = 52
_HINTS_LOOK_BACK = timedelta(days=90)
_WINS_FROM_ONE, _WINS_FROM_STRANGERS = 6, 3


@dataclass(frozen=True)
class Recap:
    player: Player
    lines: list[Line]
    won: int
    drawn: int
    lost: int
    # Over the games that show a change.
    change: int | None
    rating: Shown | None
    new_opponents: list[Player]


def recap(viewer: Player, player: Player, night: Night) -> Recap:
    games = (
        games_of(night)
        .of(player)
        .exclude(status=Status.UNREPORTED)
        .select_related("first", "second", "castle")
    )
    played = lines(viewer, player, games.order_by("played_at", "pk"))
    scores = Counter(line.score for line in played)
    changes = [line.effect.change for line in played if line.effect and line.effect.change is not None]
    earlier = Game.objects.of(player).filter(day__lt=night.day, status=Status.CONFIRMED)
    known = {each for pair in earlier.values_list("first", "second").distinct() for each in pair}
    opponents = dict.fromkeys(line.opponent for line in played if line.score is not None)
    return Recap(
        player=player,
        lines=played,
        won=scores[1],
        drawn=scores[0.5],
        lost=scores[0],
        change=sum(changes) if changes else None,
        rating=shown_ratings(viewer, night.discipline, [player]).get(player.pk),
        new_opponents=[each for each in opponents if each and each.pk not in known],
    )


@dataclass(frozen=True)
class Turnout:
    day: date
    people: int
    newcomers: int
    games: int


def turnouts(castle: Castle) -> list[Turnout]:
    """The latest club days, newest first. Whoever checked in or played was there."""
    games = castle.games.filter(status__in=PLAYED)
    admitted = castle.memberships.filter(joined_at__isnull=False).values("player")
    checked_in = Attendance.objects.filter(night__castle=castle, player__in=admitted)
    days = {*games.values_list("day", flat=True).distinct(), *castle.nights.values_list("day", flat=True)}
    latest = sorted(days, reverse=True)[:_DAYS_OF_ATTENDANCE]

    there: defaultdict[date, set[int]] = defaultdict(set)
    played: Counter[date] = Counter()
    for day, *players in games.filter(day__in=latest).values_list("day", "first", "second"):
        there[day].update(players)
        played[day] += 1
    for day, player in checked_in.filter(night__day__in=latest).values_list("night__day", "player"):
        there[day].add(player)
    first_seen: dict[int, date] = {}
    for rows, who, when in (
        (games, "first", "day"),
        (games, "second", "day"),
        (checked_in, "player", "night__day"),
    ):
        for player, day in rows.values(who).annotate(since=Min(when)).values_list(who, "since"):
            first_seen[player] = min(day, first_seen.get(player, day))
    newcomers = Counter(first_seen.values())
    return [Turnout(day, len(there[day]), newcomers[day], played[day]) for day in latest]


class HintKind(models.TextChoices):
    ONE_OPPONENT = "one_opponent", _("Most of their wins are against one opponent")
    LONE_ACCOUNTS = "lone_accounts", _("Most of their wins are against players who play nobody else")


@dataclass(frozen=True)
class Hint:
    player: Player
    kind: HintKind
    opponents: list[Player]
    wins: int
    all_wins: int


def farming_hints(organizer: Player, castle: Castle) -> list[Hint]:
    """From counted results alone, so that a hint cannot give away a hidden rating."""
    require_organizer(organizer, castle)
    recent = castle.games.filter(played_at__gt=timezone.now() - _HINTS_LOOK_BACK, pk__in=counted_game_ids())
    decisive = recent.for_rating().exclude(result=Result.DRAW).values_list("first", "second", "result")
    pairs = [(one, other) if result == Result.FIRST_WON else (other, one) for one, other, result in decisive]
    players = Player.objects.in_bulk({each for pair in pairs for each in pair})
    beaten: defaultdict[Player, Counter[Player]] = defaultdict(Counter)
    for winner, loser in pairs:
        beaten[players[winner]][players[loser]] += 1

    circles: defaultdict[int, set[int]] = defaultdict(set)
    losers = {loser for _winner, loser in pairs}
    everywhere = Game.objects.for_rating().filter(models.Q(first__in=losers) | models.Q(second__in=losers))
    for first, second in everywhere.values_list("first", "second").distinct():
        circles[first].add(second)
        circles[second].add(first)

    hints = []
    for player, victims in sorted(beaten.items(), key=lambda item: item[0].search_name):
        # Two who beat each other in turn gain nothing from it.
        donors = [
            each for each, wins in victims.most_common() if wins >= 3 * beaten.get(each, Counter())[player]
        ]
        lone = [each for each in donors if circles[each.pk] == {player.pk}]
        for kind, opponents, least in (
            (HintKind.LONE_ACCOUNTS, lone, _WINS_FROM_STRANGERS),
            (HintKind.ONE_OPPONENT, donors[:1], _WINS_FROM_ONE),
        ):
            wins = sum(victims[each] for each in opponents)
            if wins >= least and 2 * wins > victims.total():
                hints.append(Hint(player, kind, opponents, wins, victims.total()))
                break
    return hints
