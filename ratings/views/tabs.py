"""The discipline tabs on pages about one player."""

from typing import Any

from django.http import HttpRequest

from accounts.models import Player
from castles.disciplines import list_player_disciplines
from ratings.engine.disciplines import DESCRIPTIONS


def get_discipline_tabs(request: HttpRequest, viewer: Player | None, player: Player) -> dict[str, Any]:
    """Return the template context for the tabs: the player's `disciplines`, and the `discipline` to show."""
    disciplines, wanted = list_player_disciplines(viewer, player), request.GET.get("discipline")
    if wanted not in DESCRIPTIONS:
        # Default to the discipline played last. Anyone who may open the player's page may know that.
        wanted = (
            player.ratings.filter(discipline__in=disciplines)
            .order_by("-at")
            .values_list("discipline", flat=True)
            .first()
        )
    discipline = wanted or disciplines[0]
    # A URL can name a discipline that the player does not play. It gets a tab, to explain the empty page.
    return {"disciplines": list(dict.fromkeys([*disciplines, discipline])), "discipline": discipline}
