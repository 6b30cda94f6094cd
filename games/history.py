"""Games as a viewer may see them: with what each did to a rating, or why it did nothing."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from math import inf
from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models import Player
from castles.access import players_known_to
from games.access import games_known_to, known_among
from games.models import PLAYED, Game, GameQuerySet, Status
from games.terms import SCORES
from ratings.bulk import among
from ratings.engine.rules import REPEAT_LIMIT, REPEAT_WINDOW
from ratings.visibility import Effect, Rated, may_see, rated_games

_REPEAT_WINDOW = timedelta(microseconds=REPEAT_WINDOW)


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


class _Meeting(NamedTuple):
    """Two players at a board. One that is not stored yet comes after those that are."""

    first_id: int
    second_id: int
    discipline: str
    played_at: datetime
    pk: float = inf

    def closely_follows(self, other: "_Meeting") -> bool:
        return (
            (other.played_at, other.pk) < (self.played_at, self.pk)
            and self.played_at - other.played_at < _REPEAT_WINDOW
            and self.discipline == other.discipline
        )


def _repeats_among(meetings: Collection[_Meeting], *, confirmed: bool = False) -> list[_Meeting]:
    """The warning before the ledger has its say. Unless told, it expects open games to be confirmed."""
    if not meetings:
        return []
    players, times = {each for meeting in meetings for each in meeting[:2]}, [m.played_at for m in meetings]
    nearby = Game.objects.filter(
        first__in=players,
        second__in=players,
        played_at__range=(min(times) - _REPEAT_WINDOW, max(times)),
        status__in=[Status.CONFIRMED] if confirmed else PLAYED,
        friendly=False,
        castle__is_suspended=False,
    )
    by_pair: defaultdict[frozenset[object], list[_Meeting]] = defaultdict(list)
    for other in map(_Meeting._make, nearby.values_list(*_Meeting._fields)):
        by_pair[frozenset(other[:2])].append(other)
    return [
        each
        for each in meetings
        if sum(map(each.closely_follows, by_pair[frozenset(each[:2])])) >= REPEAT_LIMIT
    ]


def would_repeat(
    one: Player,
    other: Player,
    discipline: str,
    at: datetime,
    game_id: int | None = None,
    *,
    confirmed: bool = False,
) -> bool:
    meeting = _Meeting(one.pk, other.pk, discipline, at, game_id or inf)
    return bool(_repeats_among([meeting], confirmed=confirmed))


def likely_repeats(games: Iterable[Game]) -> set[int]:
    """The ids of the open ones among these that would be repeats."""
    meetings = [
        _Meeting(game.first_id, game.second_id, game.discipline, game.played_at, game.pk)
        for game in games
        if not (game.is_decided or game.friendly)
    ]
    return {int(each.pk) for each in _repeats_among(meetings)}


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

    @property
    def note(self) -> str:
        """Why the game does not count, or not yet."""
        if self.game and self.game.status == Status.DISPUTED:
            return str(_("Disputed: not counted until it is settled"))
        if self.game and self.game.has_lapsed:
            return str(_("Lapsed: not counted unless it is taken up again"))
        return "" if self.counting == Counting.COUNTED else str(self.counting.label)


def lines(viewer: Player | None, player: Player, games: Iterable[Game]) -> list[Line]:
    games = list(games)
    known = known_among(viewer, games)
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
    # Whether the viewer may open the opponent's page.
    has_page: bool


def head_to_head(viewer: Player | None, player: Player, discipline: str) -> list[HeadToHead]:
    """Over the games for rating that the viewer knows of. The viewer comes first, then the most played."""
    games = games_known_to(viewer).of(player).for_rating().filter(discipline=discipline)
    scores: defaultdict[int, Counter[float | None]] = defaultdict(Counter)
    for first, second, result in games.values_list("first", "second", "result"):
        is_first = first == player.pk
        scores[second if is_first else first][_score(result, is_first=is_first)] += 1
    known = set(players_known_to(viewer).filter(pk__in=among(scores)).values_list("pk", flat=True))
    opponents = sorted(
        Player.objects.in_bulk(scores).values(),
        key=lambda each: (each != viewer, -scores[each.pk].total(), each.search_name, each.pk),
    )
    return [
        HeadToHead(each, scores[each.pk][1], scores[each.pk][0.5], scores[each.pk][0], each.pk in known)
        for each in opponents
    ]


def _score(result: str, *, is_first: bool) -> float | None:
    if result not in SCORES:
        return None
    return SCORES[result] if is_first else 1 - SCORES[result]
