"""The ledger, the current ratings that it gives, and the moves that a recalculation made."""

from django.db import models
from django.utils import timezone

from accounts.models import Player
from castles.models import Discipline
from ratings.engine.rules import Standing
from ratings.models.pending_changes import Cause


class Entry(models.Model):
    """One row of the ledger: a game for rating or a rank reset, and both players' standings after it.

    The columns mirror the engine's `Played` and `Standing`, and `at` is in microseconds since the epoch. A
    repeat has an entry whose standings are null. There are no foreign keys, because they would slow bulk
    writes.
    """

    discipline = models.CharField(max_length=10, choices=Discipline)
    at = models.BigIntegerField()
    game_id = models.BigIntegerField(primary_key=True)
    first_id = models.BigIntegerField()
    second_id = models.BigIntegerField()
    score = models.FloatField()
    colours_known = models.BooleanField()
    handicap = models.CharField(max_length=20, blank=True)
    komi = models.FloatField(null=True)
    board_size = models.PositiveSmallIntegerField(null=True)
    castle_id = models.BigIntegerField()
    event = models.TextField()
    restart = models.FloatField(null=True)

    first_rating = models.FloatField(null=True)
    first_deviation = models.FloatField(null=True)
    first_volatility = models.FloatField(null=True)
    first_games = models.IntegerField(null=True)
    first_settled = models.BooleanField(null=True)
    first_before = models.FloatField(null=True)

    second_rating = models.FloatField(null=True)
    second_deviation = models.FloatField(null=True)
    second_volatility = models.FloatField(null=True)
    second_games = models.IntegerField(null=True)
    second_settled = models.BooleanField(null=True)
    second_before = models.FloatField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["first_id", "at", "game_id"], name="entries_of_first"),
            models.Index(fields=["second_id", "at", "game_id"], name="entries_of_second"),
        ]

    def __str__(self) -> str:
        return f"Game {self.game_id}"


class Rating(models.Model):
    """A player's current standing in a pool: a copy from their latest counted entry, or their starting one.

    `level` and `newcomer_level` are what the worker last applied. They differ from `StartingLevel` and
    `NewcomerStart` while a change is pending. The fields after them are those of `Standing`.
    """

    player = models.ForeignKey(Player, models.CASCADE, related_name="ratings")
    discipline = models.CharField(max_length=10, choices=Discipline)
    level = models.FloatField(null=True)
    newcomer_level = models.FloatField(null=True)
    rating = models.FloatField()
    deviation = models.FloatField()
    volatility = models.FloatField()
    games = models.IntegerField()
    settled = models.BooleanField()
    before = models.FloatField()
    at = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "discipline"], name="one_rating")]

    def __str__(self) -> str:
        return f"{self.player}'s rating"

    @property
    def standing(self) -> Standing:
        return Standing(*(getattr(self, field) for field in Standing._fields))


class Adjustment(models.Model):
    """A move in a current rating caused by rating earlier games again. Players see it as a recalculation."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="adjustments")
    discipline = models.CharField(max_length=10, choices=Discipline)
    cause = models.CharField(max_length=10, choices=Cause)
    # The change in the shown number. None if the player now has too few games for a number.
    change = models.IntegerField(null=True, blank=True)
    game_id = models.BigIntegerField(null=True, blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.player}: {self.cause}"
