"""Who may rule on a tournament's games."""

from django.db import models

from accounts.models import Player
from castles.models import Castle


class Panel(models.Model):
    """The arbiters of one tournament. It is in this app because `games.permissions` reads it."""

    castle = models.ForeignKey(Castle, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Panel {self.pk}"


class Arbiter(models.Model):
    """A member who may rule on a panel's games, as an organizer may."""

    panel = models.ForeignKey(Panel, models.CASCADE, related_name="arbiters")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["panel", "player"], name="arbiter_once")]

    def __str__(self) -> str:
        return str(self.player)
