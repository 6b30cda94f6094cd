"""The link back to a player's page."""

from django.urls import reverse

from accounts.models import Player
from core.links import Link


def make_player_link(player: Player, discipline: str) -> Link:
    return Link(str(player), reverse("player", args=[player.pk], query={"discipline": discipline}))
