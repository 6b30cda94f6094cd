"""A game's current state."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import ClassVar, Self

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from accounts.models import Player
from castles.models import Castle
from core.staging import PublishedManager, Stageable, StageableManager
from games.dates import resolve_played_at
from games.models.arbiters import Panel
from games.models.statements import Statement
from games.models.stored_terms import StoredTerms, index_players
from games.played import make_played
from games.terms import Terms
from ratings.engine.rules import Played

LAPSES_AFTER = timedelta(days=14)
_LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)


class Status(models.TextChoices):
    UNREPORTED = "unreported", _("Not reported")
    WAITING = "waiting", pgettext_lazy("game status", "Waiting")
    DISPUTED = "disputed", _("Disputed")
    CONFIRMED = "confirmed", _("Confirmed")
    VOID = "void", _("Void")


# The statuses in which at least one person says that the game took place.
PLAYED = Status.CONFIRMED, Status.WAITING, Status.DISPUTED


class Schedule(models.TextChoices):
    """When a game that was paired ahead of time is to be played. Its first statement dates it."""

    ON_DAY = "on_day"
    ANY_DAY = "any_day"


class GameQuerySet(models.QuerySet["Game"]):
    def of(self, player: Player | int) -> "GameQuerySet":
        return self.filter(Q(first=player) | Q(second=player))

    def between(self, one: Player, other: Player) -> "GameQuerySet":
        return self.filter(Q(first=one, second=other) | Q(first=other, second=one))

    def for_rating(self) -> "GameQuerySet":
        return self.filter(status=Status.CONFIRMED, friendly=False)

    def owed(self) -> "GameQuerySet":
        """Return the tournament games that nobody has reported."""
        return self.filter(panel__isnull=False, status=Status.UNREPORTED)

    def needing_an_answer(self) -> "GameQuerySet":
        """Return the games with a report, dispute or request to answer, except those that have lapsed."""
        lapsed = Q(status=Status.WAITING, open_since__lte=timezone.now() - LAPSES_AFTER)
        # A range, where "is not null" would do, makes SQLite read `open_games` and not a Castle's history.
        return self.filter(open_since__gt=_LONG_AGO).exclude(lapsed)

    def newest_first(self) -> "GameQuerySet":
        return self.order_by("-played_at", "-id")

    def with_claims(self) -> "GameQuerySet":
        """Fetch the players, the Castle and `Game.claims` along with the games."""
        claims = models.Prefetch("record", Statement.objects.with_people().filter(is_open=True), "claims")
        return self.select_related("first", "second", "castle").prefetch_related(claims)  # type: ignore[no-redef]


GameManager = PublishedManager.from_queryset(GameQuerySet)
GameWithUndoingManager = StageableManager.from_queryset(GameQuerySet)


class Game(StoredTerms, Stageable):
    """A game's current state. Until it is decided it has no result, and its terms are its first claim's."""

    castle = models.ForeignKey(Castle, models.PROTECT, related_name="games", db_index=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.UNREPORTED)
    # The club day, fixed when the game is dated: a change of time zone must not regroup old events.
    day = models.DateField()
    event = models.CharField(max_length=200, blank=True)
    # Set on the games of a tournament, and on no others.
    panel = models.ForeignKey(Panel, models.SET_NULL, null=True, blank=True, related_name="games")
    # Empty once the game's date is settled. Until it is reported, `played_at` is when it was paired.
    schedule = models.CharField(max_length=10, choices=Schedule, blank=True, default="", db_default="")
    # The pairing was cancelled. The game is kept, so that a result that a phone sends late can be stored.
    is_called_off = models.BooleanField(default=False)
    # When the game began to wait for its current answer, or null. Inboxes, reminders and lapsing use it.
    open_since = models.DateTimeField(null=True, blank=True)
    # The referee whom each side has proposed. The game has a referee once both are the same.
    first_nominee = models.ForeignKey(
        Player, models.PROTECT, related_name="+", null=True, blank=True, db_index=False
    )
    second_nominee = models.ForeignKey(
        Player, models.PROTECT, related_name="+", null=True, blank=True, db_index=False
    )

    objects: ClassVar["GameManager[Self]"] = GameManager()
    # For the ratings. A game of an import that is being undone counts until its removal is queued.
    with_undoing = GameWithUndoingManager()

    class Meta:
        indexes = [
            models.Index(fields=["first", "played_at"], name="games_of_first"),
            models.Index(fields=["second", "played_at"], name="games_of_second"),
            models.Index(fields=["castle", "played_at"], name="games_of_castle"),
            models.Index(fields=["castle", "day"], name="games_of_day"),
            models.Index(
                fields=["castle", "open_since"], condition=Q(open_since__isnull=False), name="open_games"
            ),
            *index_players("games", "first_nominee", "second_nominee"),
        ]
        constraints = [
            models.CheckConstraint(condition=~Q(first=F("second")), name="two_players"),
            models.CheckConstraint(
                condition=Q(status="confirmed", result__in=["1-0", "1/2-1/2", "0-1"])
                | Q(status="void", result="void")
                | Q(status__in=["unreported", "waiting", "disputed"], result=""),
                name="result_fits_status",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.first} – {self.second}"

    def get_absolute_url(self) -> str:
        return reverse("game", args=[self.pk])

    @cached_property
    def claims(self) -> list["Statement"]:
        """The open statements, oldest first: a report for each side at most, and perhaps a ruling."""
        claims = list(self.record.filter(is_open=True))
        for claim in claims:
            claim.recognise(self.players)
        return claims

    @property
    def is_decided(self) -> bool:
        return self.status in (Status.CONFIRMED, Status.VOID)

    @property
    def is_undated(self) -> bool:
        """Whether the game was paired ahead of time, and has no report to date it."""
        return bool(self.schedule) and self.status == Status.UNREPORTED

    @property
    def days_ahead(self) -> int:
        """How many club days the game's day is after today. It is negative for a day that has passed."""
        return (self.day - self.castle.day_of(timezone.now())).days

    @property
    def is_for_rating(self) -> bool:
        return self.status == Status.CONFIRMED and not self.friendly

    @property
    def has_lapsed(self) -> bool:
        since = self.open_since
        return self.status == Status.WAITING and since is not None and timezone.now() - since >= LAPSES_AFTER

    @property
    def referee(self) -> Player | None:
        return self.first_nominee if self.first_nominee_id == self.second_nominee_id else None

    @property
    def latest_terms(self) -> Terms:
        """The terms of the first claim while the game is undecided and has one. Otherwise the game's own."""
        if self.is_undated:
            return replace(self.terms, played_at=self.date_by_report(timezone.now()))
        return self.terms if self.is_decided or not self.claims else self.claims[0].terms

    @property
    def awaited(self) -> list[Player]:
        """The players who have to accept an open ruling."""
        return [player for claim in self.claims for player in claim.awaited]

    @property
    def silent_players(self) -> list[Player]:
        """The players whom the game waits for and who have no open report."""
        return [player for player in self.awaited or self.players if not self.word_of(player)]

    def date_by_report(self, reported_at: datetime) -> datetime:
        """Return the `played_at` of a scheduled game: when it is reported, unless its day is over by then."""
        if self.schedule == Schedule.ON_DAY and self.castle.day_of(reported_at) > self.day:
            return resolve_played_at(self.castle, self.day, any_time_back=True)
        return max(reported_at, self.played_at)

    def word_of(self, player: Player) -> "Statement | None":
        """Return the open report made for this player, or None."""
        return next((claim for claim in self.claims if claim.player_id == player.pk), None)

    def opponent_of(self, player: Player) -> Player:
        return self.second if player.pk == self.first_id else self.first

    def as_played(self) -> Played:
        """Return this confirmed game as the rating engine takes it."""
        return make_played(vars(self))
