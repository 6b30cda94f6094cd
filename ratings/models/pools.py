"""A discipline's pool: its constants, and its last verification."""

from dataclasses import asdict

from django.db import models
from django.utils import timezone

from castles.models import Discipline
from ratings.engine.constants import Constants


def default_constants() -> dict[str, object]:
    """Return the constants for a new pool. Migrations refer to this function by name."""
    return {name: value for name, value in asdict(Constants()).items() if name != "discipline"}


class Pool(models.Model):
    """All the ratings of one discipline. It stores its constants, so that an upgrade moves no rating."""

    discipline = models.CharField(primary_key=True, max_length=10, choices=Discipline)
    constants = models.JSONField(default=default_constants)
    # Increases with every write to the ratings, so that a study can tell that its result is out of date.
    revision = models.BigIntegerField(default=0)
    # Set while the worker stores one batch in several transactions. Until it ends, the entries from this time
    # on (in microseconds) and the ratings may be a mix of old and new.
    half_written_from = models.BigIntegerField(null=True, blank=True)

    def __str__(self) -> str:
        return self.discipline


def get_constants(discipline: str) -> Constants:
    """Return the pool's constants, creating the pool with the defaults if it does not exist yet."""
    return Constants(discipline=discipline, **Pool.objects.get_or_create(discipline=discipline)[0].constants)


class Adoption(models.Model):
    """A calibration that the host adopted. `replaced` holds the earlier constants, for undoing it."""

    discipline = models.CharField(max_length=10, choices=Discipline)
    replaced = models.JSONField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Calibration of {self.discipline}"


class Verification(models.Model):
    """The result of the latest verification of a pool."""

    discipline = models.CharField(primary_key=True, max_length=10, choices=Discipline)
    at = models.DateTimeField()
    passed = models.BooleanField()

    def __str__(self) -> str:
        return f"Verification of {self.discipline}"
