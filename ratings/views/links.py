from dataclasses import dataclass

from django.urls import reverse

from accounts.models import Player


@dataclass(frozen=True)
class Link:
    """A page that is no model's own. It serves as `form_page`'s `back`."""

    text: str
    path: str

    def __str__(self) -> str:
        return self.text

    def get_absolute_url(self) -> str:
        return self.path


def link_to_player(player: Player, discipline: str) -> Link:
    return Link(str(player), reverse("player", args=[player.pk], query={"discipline": discipline}))
