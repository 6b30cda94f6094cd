"""Inputs (starting levels, pending changes) and what the worker makes of them (the rest)."""

from dataclasses import asdict

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Player
from castles.models import Castle, Discipline
from ratings.engine.constants import Constants
from ratings.engine.rules import Played, Standing
from ratings.engine.timestamps import to_micros


def default_constants() -> dict[str, object]:
    return {name: value for name, value in asdict(Constants()).items() if name != "discipline"}


class Pool(models.Model):
    """All the ratings of one discipline. It keeps the constants that it was made with."""

    discipline = models.CharField(primary_key=True, max_length=10, choices=Discipline)
    constants = models.JSONField(default=default_constants)
    # Goes up with every write to the ledger, so that what was worked out from it can tell that it is old.
    revision = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return self.discipline


def get_constants(discipline: str) -> Constants:
    return Constants(discipline=discipline, **Pool.objects.get_or_create(discipline=discipline)[0].constants)


class Adoption(models.Model):
    """The host took up a calibration. `replaced` is what an undo goes back to."""

    discipline = models.CharField(max_length=10, choices=Discipline)
    replaced = models.JSONField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Calibration of {self.discipline}"


class Source(models.TextChoices):
    CHOSEN = "chosen", _("chosen")
    TYPED = "typed", _("typed in")
    IMPORTED = "imported", _("from the club's records")
    LICHESS = "lichess", "Lichess"
    CHESSCOM = "chesscom", "chess.com"
    OGS = "ogs", "OGS"


class StartingLevel(models.Model):
    """Where a player's rating begins. It has no date: it comes before all their games."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="levels")
    discipline = models.CharField(max_length=10, choices=Discipline)
    rating = models.FloatField()
    rank = models.CharField(max_length=3, blank=True)
    source = models.CharField(max_length=10, choices=Source)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "discipline"], name="one_level")]

    def __str__(self) -> str:
        return f"{self.player}'s level"


class LevelRequest(models.Model):
    """A rank reset, or a new starting level after the player's first game. It waits for an organizer."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="level_requests")
    discipline = models.CharField(max_length=10, choices=Discipline)
    # None asks to have no level.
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
    """The rating starts again from this rank, at this place in the order of games."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="resets")
    discipline = models.CharField(max_length=10, choices=Discipline)
    rank = models.CharField(max_length=3)
    rating = models.FloatField()
    at = models.DateTimeField()
    # Unknown for the oldest resets.
    approved_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.player}: {self.rank}"

    def as_played(self) -> Played:
        return Played(to_micros(self.at), -self.pk, self.player_id, self.player_id, 0.5, restart=self.rating)


class Rung(models.Model):
    """A member who has chosen to be on a Castle's class ladder."""

    castle = models.ForeignKey(Castle, models.CASCADE, related_name="rungs")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    first_class = models.IntegerField()
    joined_at = models.DateTimeField(default=timezone.now)
    # The row outlasts leaving, or joining again would be a way to pick a class.
    has_left = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["castle", "player"], name="on_ladder_once")]

    def __str__(self) -> str:
        return f"{self.player} on the ladder"


class Certificate(models.Model):
    """Asked for, until it has `awarded_at`."""

    class Basis(models.TextChoices):
        HOLDS = "holds"
        LOST = "lost"
        # Lost, and an organizer lets the certificate stand.
        WAIVED = "waived"

    castle = models.ForeignKey(Castle, models.CASCADE, related_name="certificates")
    player = models.ForeignKey(Player, models.CASCADE, related_name="certificates")
    discipline = models.CharField(max_length=10, choices=Discipline)
    dan = models.PositiveSmallIntegerField()
    awarded_at = models.DateTimeField(null=True, blank=True)
    awarded_by = models.ForeignKey(Player, models.PROTECT, null=True, blank=True, related_name="+")
    basis = models.CharField(max_length=10, choices=Basis, default=Basis.HOLDS)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["castle", "player", "discipline", "dan"], name="one_certificate")
        ]

    def __str__(self) -> str:
        return f"{self.player}, {self.dan} dan"

    def get_absolute_url(self) -> str:
        return reverse("certificate", args=[self.pk])


class Lookup(models.Model):
    """A player's online account, and how the one reading of its rating went."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        FOUND = "found"
        FAILED = "failed"

    class Problem(models.TextChoices):
        UNREACHABLE = "unreachable", _("The site could not be reached. There may be no internet here.")
        BUSY = "busy", _("The site asked us to wait a minute.")
        GARBLED = "garbled", _("The site gave an answer that makes no sense.")
        REFUSED = "refused", _("The site refused to answer.")
        UNKNOWN = "unknown", _("There is no account of that name.")
        CLOSED = "closed", _("That account is closed.")
        FLAGGED = "flagged", _("The site has marked that account, so its rating is not used.")
        UNRATED = "unrated", _("That account has no rating that we can use.")

    player = models.ForeignKey(Player, models.CASCADE, related_name="lookups")
    discipline = models.CharField(max_length=10, choices=Discipline)
    site = models.CharField(max_length=10, choices=Source)
    username = models.CharField(max_length=50, blank=True)
    # Whether they proved that it is theirs, by signing in there.
    is_verified = models.BooleanField(default=False)
    # What that sign-in left to trade for the account's name. It is wiped once used.
    grant = models.JSONField(null=True, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    problem = models.CharField(max_length=12, choices=Problem, blank=True)
    tries = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["due_at"], condition=models.Q(status="waiting"), name="lookups_due")]
        constraints = [models.UniqueConstraint(fields=["player", "discipline"], name="one_lookup")]

    def __str__(self) -> str:
        return f"{self.username} on {self.site}"


class Cause(models.TextChoices):
    """Why the past was replayed, as told to a player whose rating it moved."""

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


class PendingChange(models.Model):
    """Work owed to the ledger, written in the transaction that caused it. It is about a game or a level."""

    discipline = models.CharField(max_length=10, choices=Discipline)
    game_id = models.BigIntegerField(null=True, blank=True, unique=True)
    # The fields of `Played`, or none for a game that no longer stands.
    game = models.JSONField(null=True, blank=True)
    player_id = models.BigIntegerField(null=True, blank=True)
    level = models.FloatField(null=True, blank=True)
    cause = models.CharField(max_length=10, choices=Cause)
    bulk = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    # Set when it could not be applied. Until then the pool goes on without it.
    retry_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [models.Index(fields=["discipline", "bulk", "id"], name="pending_in_turn")]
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
    """A pool has to be rated afresh. The row goes only when that is done, so a crash loses nothing."""

    discipline = models.CharField(max_length=10, choices=Discipline)
    cause = models.CharField(max_length=10, choices=Cause)
    new_constants = models.JSONField(default=dict)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Rebuild {self.discipline}"


class Verification(models.Model):
    """The last comparison of a pool with a replay."""

    discipline = models.CharField(primary_key=True, max_length=10, choices=Discipline)
    at = models.DateTimeField()
    passed = models.BooleanField()

    def __str__(self) -> str:
        return f"Verification of {self.discipline}"


class Entry(models.Model):
    """The ledger: a confirmed game for rating or a rank reset, and its players after it. A repeat has none.

    The columns mirror `Played` and `Standing`. There are no foreign keys: they would slow bulk writes.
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
    """A player's standing after their last counted game, and the level that the ledger began them at."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="ratings")
    discipline = models.CharField(max_length=10, choices=Discipline)
    level = models.FloatField(null=True)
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
    """A move in a current rating that came from replaying the past, not from a new game."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="adjustments")
    discipline = models.CharField(max_length=10, choices=Discipline)
    cause = models.CharField(max_length=10, choices=Cause)
    # Between two numbers that the player was shown. None if they were left with too few games for one.
    change = models.IntegerField(null=True, blank=True)
    game_id = models.BigIntegerField(null=True, blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.player}: {self.cause}"
