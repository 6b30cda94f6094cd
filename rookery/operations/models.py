"""The table that the health check writes to."""

from django.db import models


class TrialWrite(models.Model):
    """A row that is added and deleted in one transaction, to see whether the database can be written."""

    filler = models.BinaryField()

    def __str__(self) -> str:
        return f"Trial write {self.pk}"
