"""The log of a Castle, and the host's."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Player
from castles.audit_texts import AUDIT_TEXTS, AuditAction
from castles.models.castles import Castle


class AuditEntry(models.Model):
    """Who did what, stored as a code and worded when it is read. Games keep their own record instead."""

    Action = AuditAction

    # No Castle means the host's log.
    castle = models.ForeignKey(Castle, models.CASCADE, null=True, blank=True, related_name="log")
    # No actor means the host, on the command line.
    actor = models.ForeignKey(Player, models.PROTECT, null=True, blank=True, related_name="+")
    action = models.CharField(max_length=30, choices=AuditAction)
    player = models.ForeignKey(Player, models.PROTECT, null=True, blank=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.actor} {self.action}"

    @property
    def text(self) -> str:
        """Return the entry as a sentence in the reader's language."""
        return AUDIT_TEXTS[self.action] % {"actor": self.actor or _("The host"), "player": self.player}
