from typing import Any

from django.http import HttpRequest

from accounts.models import Player
from castles.disciplines import list_player_disciplines
from ratings.engine.disciplines import DESCRIPTIONS


def get_discipline_tabs(request: HttpRequest, viewer: Player | None, player: Player) -> dict[str, Any]:
    """For a page about one player: their disciplines, and the one to show."""
    theirs, wanted = list_player_disciplines(viewer, player), request.GET.get("discipline")
    if wanted not in DESCRIPTIONS:
        # Which they played last is no secret from anyone who may open their page.
        wanted = (
            player.ratings.filter(discipline__in=theirs)
            .order_by("-at")
            .values_list("discipline", flat=True)
            .first()
        )
    discipline = wanted or theirs[0]
    # A link can ask for one that they do not play. Its tab then says why the page is empty.
    return {"disciplines": list(dict.fromkeys([*theirs, discipline])), "discipline": discipline}
