"""Work that the ledger is owed, and why."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from castles.models import Discipline
from core.staging import Stageable


class Cause(models.TextChoices):
    """Why earlier games were rated again. The label is the text of the player's recalculation line."""

    ENTERED = "entered", _("An earlier game of yours was confirmed late")
    CORRECTED = "corrected", _("A game of yours was corrected")
    VOIDED = "voided", _("A game of yours was voided")
    LEVEL = "level", _("Your starting level was changed")
    IMPORTED = "imported", _("Earlier games of yours were imported")
    RESET = "reset", _("A rank reset of yours was approved or cancelled")
    UNDONE = "undone", _("An import that held games of yours was undone")
    MERGED = "merged", _("A duplicate of your player was merged, or taken out again")
    SEVERAL = "several", _("Several changes to your history were rated together")
    KNOCK_ON = "knock_on", _("A change to other players' earlier results reached you")
    REBUILT = "rebuilt", _("The host recalculated all ratings")
    CALIBRATED = "calibrated", _("The host tuned the rating to the games played here")
    RESTORED = "restored", _("The host undid a tuning of the rating")
    SUSPENSION = "suspension", _("The host withdrew a Castle's games from the ratings, or put them back")


class PendingChange(Stageable):
    """A change to one game, rank reset or starting level that the worker has yet to apply to the ledger.

    It is written in the same transaction as the change itself, so it cannot be lost. Either `game_id` and
    `game` are used (also for a rank reset), or `player_id` and `level`, with which the worker also reads the
    player's `NewcomerStart` again. `bulk` rows come from imports, and wait until the others are done.
    """

    discipline = models.CharField(max_length=10, choices=Discipline)
    game_id = models.BigIntegerField(null=True, blank=True, unique=True)
    # The fields of `Played`, or None to take the game out of the ledger.
    game = models.JSONField(null=True, blank=True)
    player_id = models.BigIntegerField(null=True, blank=True)
    level = models.FloatField(null=True, blank=True)
    cause = models.CharField(max_length=10, choices=Cause)
    bulk = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    # Set when applying the change failed. The worker skips it until this time.
    retry_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        # One for each value of `bulk`, because SQLite cannot search an index for `NOT bulk`.
        indexes = [
            models.Index(fields=["discipline", "id"], condition=models.Q(bulk=False), name="pending_live"),
            models.Index(fields=["discipline", "id"], condition=models.Q(bulk=True), name="pending_bulk"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["player_id", "discipline"], name="one_pending_level"),
            models.CheckConstraint(
                condition=models.Q(game_id__isnull=True) ^ models.Q(player_id__isnull=True),
                name="pending_game_or_level",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.cause} {self.game_id or self.player_id}"


class OwedRebuild(models.Model):
    """A queued rebuild of a pool. The row is deleted only when the rebuild ends, so a crash loses nothing."""

    discipline = models.CharField(max_length=10, choices=Discipline)
    cause = models.CharField(max_length=10, choices=Cause)
    new_constants = models.JSONField(default=dict)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Rebuild {self.discipline}"
