"""Games as a viewer may see them: with what each did to a rating, or why it did nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import reduce
from operator import or_

from django.db import models
from django.db.models import Count, Q
from django.utils.translation import gettext_lazy as _

from accounts.models import Player
from castles.access import players_known_to
from games.access import games_known_to
from games.models import Game, GameQuerySet, Status
from games.terms import SCORES
from ratings.bulk import chunks
from ratings.engine.rules import REPEAT_LIMIT, REPEAT_WINDOW
from ratings.visibility import Effect, Rated, may_see, rated_games

# SQLite limits how deep an expression may be.
_GAMES_A_QUERY = 100


class Counting(models.TextChoices):
    COUNTED = "counted", _("Counted")
    PENDING = "pending", _("Being rated")
    REPEAT = "repeat", _("Not counted: more than three games together in 12 hours")
    FRIENDLY = "friendly", _("Not counted: a friendly game")
    VOID = "void", _("Not counted: void")
    SUSPENDED = "suspended", _("Not counted while the Castle is suspended")
    UNCONFIRMED = "unconfirmed", _("Not counted until it is confirmed")


def counting_of(game: Game, rated: Rated | None) -> Counting:
    if game.status != Status.CONFIRMED:
        return Counting.VOID if game.status == Status.VOID else Counting.UNCONFIRMED
    if game.friendly:
        return Counting.FRIENDLY
    if game.castle.is_suspended:
        return Counting.SUSPENDED
    if rated is None or rated.pending:
        return Counting.PENDING
    return Counting.REPEAT if rated.repeat else Counting.COUNTED


def would_repeat(
    one: Player,
    other: Player,
    discipline: str,
    at: datetime,
    game_id: int | None = None,
    *,
    confirmed: bool = False,
) -> bool:
    """The warning before the ledger has its say. Unless told, it expects open games to be confirmed."""
    meetings = _meetings(confirmed=confirmed).filter(_before(one.pk, other.pk, discipline, at, game_id))
    return meetings.count() >= REPEAT_LIMIT


def likely_repeats(games: Iterable[Game]) -> set[int]:
    """`would_repeat` for a page of open games, in one query."""
    earlier = {
        f"game_{game.pk}": _before(game.first_id, game.second_id, game.discipline, game.played_at, game.pk)
        for game in games
        if not (game.is_decided or game.friendly)
    }
    found: set[int] = set()
    for names in chunks(earlier, _GAMES_A_QUERY):
        meetings = _meetings(confirmed=False).filter(reduce(or_, (earlier[name] for name in names)))
        counts = meetings.aggregate(**{name: Count("pk", filter=earlier[name]) for name in names})
        found |= {int(name.removeprefix("game_")) for name, count in counts.items() if count >= REPEAT_LIMIT}
    return found


def _meetings(*, confirmed: bool) -> GameQuerySet:
    statuses = [Status.CONFIRMED] if confirmed else [Status.CONFIRMED, Status.WAITING, Status.DISPUTED]
    return Game.objects.filter(friendly=False, castle__is_suspended=False, status__in=statuses)


def _before(one: int, other: int, discipline: str, at: datetime, game_id: int | None) -> Q:
    earlier = Q(played_at__lt=at) | Q(played_at=at, pk__lt=game_id) if game_id else Q(played_at__lte=at)
    lately = Q(played_at__gt=at - timedelta(microseconds=REPEAT_WINDOW), discipline=discipline)
    return (Q(first=one, second=other) | Q(first=other, second=one)) & earlier & lately


def games_in_history(viewer: Player | None, player: Player, discipline: str) -> GameQuerySet:
    """Whoever may see a rating may see the results behind it, though not always where or against whom."""
    games = games_known_to(viewer).exclude(status=Status.UNREPORTED)
    if may_see(viewer, player):
        games |= Game.objects.filter(status=Status.CONFIRMED)
    return (
        games.of(player)
        .filter(discipline=discipline)
        .select_related("first", "second", "castle")
        .newest_first()
    )


@dataclass(frozen=True)
class Line:
    """A game from one player's side. `game` and `opponent` are None where the viewer may not know them."""

    game: Game | None
    opponent: Player | None
    played_at: datetime
    day: date
    discipline: str
    score: float | None
    counting: Counting
    effect: Effect | None


def lines(viewer: Player | None, player: Player, games: Iterable[Game]) -> list[Line]:
    games = list(games)
    ids = [game.pk for game in games]
    known = set(games_known_to(viewer).filter(pk__in=ids).values_list("pk", flat=True))
    strangers = [game.opponent_of(player).pk for game in games if game.pk not in known]
    opponents = players_known_to(viewer).filter(pk__in=strangers) if strangers else Player.objects.none()
    named = set(opponents.values_list("pk", flat=True))
    rated = rated_games(viewer, [game.pk for game in games if game.is_for_rating])
    return [
        Line(
            game=game if game.pk in known else None,
            opponent=opponent if game.pk in known or opponent.pk in named else None,
            played_at=game.played_at,
            day=game.day,
            discipline=game.discipline,
            score=_score(game.result, is_first=game.first_id == player.pk),
            counting=counting_of(game, rated.get(game.pk)),
            effect=rated[game.pk].effects.get(player.pk) if game.pk in rated else None,
        )
        for game in games
        for opponent in [game.opponent_of(player)]
    ]


@dataclass(frozen=True)
class HeadToHead:
    opponent: Player
    won: int
    drawn: int
    lost: int


def head_to_head(viewer: Player | None, player: Player, discipline: str) -> list[HeadToHead]:
    """Over the games for rating that the viewer knows of. The viewer comes first, then the most played."""
    games = games_known_to(viewer).of(player).for_rating().filter(discipline=discipline)
    scores: defaultdict[int, Counter[float | None]] = defaultdict(Counter)
    for first, second, result in games.values_list("first", "second", "result"):
        is_first = first == player.pk
        scores[second if is_first else first][_score(result, is_first=is_first)] += 1
    opponents = sorted(
        Player.objects.in_bulk(scores).values(),
        key=lambda each: (each != viewer, -scores[each.pk].total(), each.search_name, each.pk),
    )
    return [
        HeadToHead(each, scores[each.pk][1], scores[each.pk][0.5], scores[each.pk][0]) for each in opponents
    ]


def _score(result: str, *, is_first: bool) -> float | None:
    if result not in SCORES:
        return None
    return SCORES[result] if is_first else 1 - SCORES[result]
