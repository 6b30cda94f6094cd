"""The class ladder and dan certificates."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import Player
from castles.models import Castle, Discipline
from ratings.rank_names import describe_dan


class Rung(models.Model):
    """A member's row on a Castle's class ladder. `first_class` is the class at which they joined."""

    castle = models.ForeignKey(Castle, models.CASCADE, related_name="rungs")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    first_class = models.IntegerField()
    joined_at = models.DateTimeField(default=timezone.now)
    # The row is kept after leaving. Otherwise a player could leave and rejoin to pick a new class.
    has_left = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["castle", "player"], name="on_ladder_once")]

    def __str__(self) -> str:
        return f"{self.player} on the ladder"


class Certificate(models.Model):
    """A dan certificate. It is only a request until `awarded_at` is set."""

    class Basis(models.TextChoices):
        """Whether the player's games, as they are rated now, still meet the conditions."""

        HOLDS = "holds"
        LOST = "lost"
        # The conditions are no longer met, but an organizer has let the certificate stand.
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
        return f"{self.player}, {describe_dan(self.dan)}"

    def get_absolute_url(self) -> str:
        return reverse("certificate", args=[self.pk])
