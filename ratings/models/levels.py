"""Where a player's rating starts, or starts again."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Player
from castles.models import Castle, Discipline
from core.wording import join_label
from ratings.engine.rules import Played
from ratings.engine.timestamps import to_micros
from ratings.rank_names import describe_rank


class Source(models.TextChoices):
    """Where a starting level or a requested rank came from."""

    CHOSEN = "chosen", _("chosen")
    TYPED = "typed", _("typed in")
    IMPORTED = "imported", _("from the club's records")
    LICHESS = "lichess", "Lichess"
    CHESSCOM = "chesscom", "chess.com"
    OGS = "ogs", "OGS"


class StartingLevel(models.Model):
    """The rating at which a player starts in a pool. It has no date: it comes before all their games."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="levels")
    discipline = models.CharField(max_length=10, choices=Discipline)
    rating = models.FloatField()
    rank = models.CharField(max_length=3, blank=True)
    source = models.CharField(max_length=10, choices=Source)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "discipline"], name="one_level")]

    def __str__(self) -> str:
        return f"{self.player}'s level"


class NewcomerLevel(models.Model):
    """A Castle's newcomer level from `set_at` on. Earlier rows are kept, for undoing an import or a merge."""

    castle = models.ForeignKey(Castle, models.CASCADE, related_name="newcomer_levels")
    discipline = models.CharField(max_length=10, choices=Discipline)
    # None if the level was removed.
    rating = models.FloatField(null=True, blank=True)
    set_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Newcomer level of {self.castle}"


class ImportNewcomerLevel(models.Model):
    """The newcomer level that an importer asked for. That import's games come with no other."""

    batch = models.ForeignKey("games.Import", models.CASCADE, related_name="newcomer_levels")
    discipline = models.CharField(max_length=10, choices=Discipline)
    rating = models.FloatField()
    # Until the import's newcomers have been given it, just after publishing.
    is_owed = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["batch", "discipline"], name="one_level_an_import")]

    def __str__(self) -> str:
        return f"Newcomer level of import {self.batch_id}"


class NewcomerStartQuerySet(models.QuerySet["NewcomerStart"]):
    def in_force(self) -> "NewcomerStartQuerySet":
        """Leave out the starts that a suspended Castle gave. They are withdrawn with its games."""
        return self.exclude(castle__is_suspended=True)


class NewcomerStart(models.Model):
    """The newcomer level that came with a player's first confirmed game. A `StartingLevel` overrides it."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="newcomer_starts")
    discipline = models.CharField(max_length=10, choices=Discipline)
    rating = models.FloatField()
    # Where that game was played.
    castle = models.ForeignKey(Castle, models.SET_NULL, null=True, blank=True, related_name="+")

    objects = NewcomerStartQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "discipline"], name="one_newcomer_start")]

    def __str__(self) -> str:
        return f"{self.player}'s start"


class LevelRequest(models.Model):
    """A rank reset, or a new starting level after the first game, that waits for an organizer's approval."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="level_requests")
    discipline = models.CharField(max_length=10, choices=Discipline)
    # None is a request to remove the starting level.
    rating = models.FloatField(null=True, blank=True)
    rank = models.CharField(max_length=3, blank=True)
    is_reset = models.BooleanField(default=False)
    source = models.CharField(max_length=10, choices=Source)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["player", "discipline", "is_reset"], name="one_level_request")
        ]

    def __str__(self) -> str:
        return f"{self.player}'s request"


class RankReset(models.Model):
    """An approved rank reset: the player's rating restarts from `rating` at the time `at`."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="resets")
    discipline = models.CharField(max_length=10, choices=Discipline)
    rank = models.CharField(max_length=3)
    rating = models.FloatField()
    at = models.DateTimeField()
    # None for resets made before this field existed.
    approved_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return join_label(self.player, describe_rank(self.rank))

    def as_played(self) -> Played:
        """Return the reset as a ledger input. Its id is negated, so that it cannot clash with a game's."""
        return Played(to_micros(self.at), -self.pk, self.player_id, self.player_id, 0.5, restart=self.rating)
