"""The tables of the comparisons app: studies, and the federation numbers that one kind of study stores."""

from django.db import models

from castles.models import Castle, Discipline


class Study(models.Model):
    """A slow computation over a pool's games that runs in the background, with its latest result."""

    class Kind(models.TextChoices):
        LEAGUE = "league"
        CALIBRATION = "calibration"
        NUMBERS = "numbers"

    kind = models.CharField(max_length=12, choices=Kind)
    discipline = models.CharField(max_length=10, choices=Discipline)
    # Set only for a league table. The other kinds cover the whole pool.
    castle = models.ForeignKey(Castle, models.CASCADE, null=True, blank=True, related_name="+")
    # Set while the study is queued.
    wanted_at = models.DateTimeField(null=True, blank=True)
    # `Pool.revision` at the start of the run that produced `result`.
    revision = models.BigIntegerField(null=True, blank=True)
    result = models.JSONField(null=True, blank=True)
    has_failed = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "studies"
        constraints = [
            models.UniqueConstraint(fields=["kind", "discipline", "castle"], name="one_study_of_a_castle"),
            models.UniqueConstraint(
                fields=["kind", "discipline"], condition=models.Q(castle=None), name="one_study_of_a_pool"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} of {self.discipline}"


class FederationNumber(models.Model):
    """A player's number under another system, on that system's scale."""

    # Not a foreign key, because a player may be deleted while the numbers are being computed.
    player_id = models.BigIntegerField()
    discipline = models.CharField(max_length=10, choices=Discipline)
    system = models.CharField(max_length=20)
    rating = models.FloatField()
    provisional = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player_id", "discipline", "system"], name="one_number")
        ]

    def __str__(self) -> str:
        return f"{self.system} number"
