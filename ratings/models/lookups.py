"""Ratings that are read from online sites."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Player
from castles.models import Discipline
from ratings.models.levels import Source


class Lookup(models.Model):
    """A request to read a player's rating once from an online site, and its outcome."""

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
    # True if the player proved that they own the account by signing in at the site.
    is_verified = models.BooleanField(default=False)
    # The OAuth code from that sign-in, and later its token. It is cleared when the look-up ends.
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
