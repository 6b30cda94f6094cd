from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import Player
from castles.models import Castle
from games.models import Import


class Upload(models.Model):
    """A file on its way in. It is deleted once imported, and after a day if it never is."""

    class Stage(models.TextChoices):
        TO_READ = "to_read"
        READ = "read"
        TO_IMPORT = "to_import"

    castle = models.ForeignKey(Castle, models.CASCADE, related_name="uploads")
    by = models.ForeignKey(Player, models.CASCADE, related_name="+")
    data = models.BinaryField()
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.TO_READ)
    # What the organizer has said of the file, and what the last reading made of it.
    answers = models.JSONField(default=dict)
    preview = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Upload {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.castle.slug, self.pk])


class Undo(models.Model):
    """An import that is to be taken out again, in the background."""

    batch = models.OneToOneField(Import, models.CASCADE, related_name="undo")

    def __str__(self) -> str:
        return f"Undo of {self.batch_id}"


class Merge(models.Model):
    """Two players who are one person. It is only proposed until everyone in `awaited` has agreed."""

    castle = models.ForeignKey(Castle, models.CASCADE, related_name="merges")
    kept = models.ForeignKey(Player, models.CASCADE, related_name="+")
    duplicate = models.OneToOneField(Player, models.CASCADE, related_name="merged")
    awaited = models.ManyToManyField(Player, related_name="merges_to_answer")
    proposed_by = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="+")
    # The ids of games that the organizer says were entered under both names. The merge voids them.
    same_games = models.JSONField(default=list)
    # What an undo has to put back. None until it is done.
    moved = models.JSONField(null=True, blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.duplicate} → {self.kept}"


class ExportRequest(models.Model):
    """One download that waits for an ExportFile. See `transfers.export_queue`."""

    class Stage(models.TextChoices):
        QUEUED = "queued"
        READY = "ready"
        FAILED = "failed"

    castle = models.ForeignKey(Castle, models.CASCADE, related_name="+")
    extension = models.CharField(max_length=10)
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.QUEUED)
    # When the download was last known to be waiting.
    seen_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Export request {self.pk}"


class ExportFile(models.Model):
    """A Castle's latest export in one format. It is kept for some minutes, and is in no backup."""

    castle = models.ForeignKey(Castle, models.CASCADE, related_name="+")
    extension = models.CharField(max_length=10)
    # Of what the file says. While that stays the same, the file is not written again.
    digest = models.CharField(max_length=64)
    made_at = models.DateTimeField(default=timezone.now)
    # Compressed, to keep the write short. It comes last, so that SQLite reads the other columns without it.
    compressed_data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["castle", "extension"], name="one_export_a_format")]

    def __str__(self) -> str:
        return f"Export file {self.pk}"
