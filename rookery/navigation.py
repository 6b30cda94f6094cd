from functools import cached_property
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from accounts.models import Player
from accounts.web import viewer_of
from castles.access import applicants_for, castles_of, castles_run_by
from games.queues import inbox_of
from ratings.levels import level_requests_for


def inbox_count(player: Player) -> int:
    return inbox_of(player).count() + applicants_for(player).count() + level_requests_for(player).count()


class Navigation:
    """The bar at the foot of each page. Nothing is looked up until a template asks."""

    def __init__(self, player: Player) -> None:
        self.player = player

    @cached_property
    def castle_url(self) -> str:
        castles = list(castles_of(self.player)[:2])
        return castles[0].get_absolute_url() if len(castles) == 1 else reverse("castles")

    @cached_property
    def inbox_count(self) -> int:
        return inbox_count(self.player)

    @property
    def has_inbox(self) -> bool:
        return self.inbox_count > 0 or castles_run_by(self.player).exists()


def context(request: HttpRequest) -> dict[str, Any]:
    # An error page can be drawn before the request has a user.
    me = viewer_of(request) if hasattr(request, "user") else None
    return {"me": me, "navigation": Navigation(me) if me else None, "is_demo": settings.DEMO}
