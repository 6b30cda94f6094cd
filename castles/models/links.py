"""The codes and links that let someone into a Castle, or into a player."""

import secrets

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Player
from castles.models.castles import Castle


def new_code(length: int = 10) -> str:
    """Return a random code for an invitation, a TV link or a slip. Migrations refer to it by this name."""
    # No 0, O, 1, I or L: people read it off a poster, or type it into a TV.
    return "".join(secrets.choice("23456789ABCDEFGHJKMNPQRSTUVWXYZ") for _ in range(length))


class Invitation(models.Model):
    """A code that lets its holder ask to join. An organizer still has to admit them."""

    castle = models.ForeignKey(Castle, models.CASCADE, related_name="invitations")
    code = models.CharField(max_length=20, unique=True, default=new_code)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.code])

    @property
    def spaced_code(self) -> str:
        return f"{self.code[:5]} {self.code[5:]}"


class AccessLink(models.Model):
    """A single-use link that gives access to a player. Only a digest of its secret is stored."""

    class Kind(models.TextChoices):
        CLAIM = "claim"
        GUARDIAN = "guardian"
        RECOVERY = "recovery"

    class Channel(models.TextChoices):
        """How a claim link that was issued for many members at once reaches its member."""

        SLIP = "slip", _("On a printed slip")
        LIST = "list", _("Sent by an organizer")
        MAIL = "mail", _("E-mailed by Rookery")

    kind = models.CharField(max_length=10, choices=Kind)
    player = models.ForeignKey(Player, models.CASCADE, related_name="links")
    # Both are empty on a link that was issued alone.
    channel = models.CharField(max_length=10, choices=Channel, blank=True, default="", db_default="")
    castle = models.ForeignKey(Castle, models.CASCADE, null=True, blank=True, related_name="+")
    # While the worker has still to mail the link: the address of the site, which only a request knows.
    mail_site = models.CharField(max_length=300, blank=True, default="", db_default="")
    mailed_at = models.DateTimeField(null=True, blank=True)
    issued_by = models.ForeignKey(Player, models.PROTECT, related_name="+")
    # The guardian whom a used guardian link replaced. They can cancel it within RECOVERY_WAIT.
    replaced = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.kind} link for {self.player}"
