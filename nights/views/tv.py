"""The wall display. The server turns its pages, so that it needs nothing of the TV's browser but polling."""

from math import ceil
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from accounts.web import live_page, shareable_url
from nights.access import nights_open_at, screen_with
from nights.room import Room

BOARDS_A_PAGE = 14
NAMES_A_PAGE = 8
SECONDS_A_PAGE = 9


@login_not_required
def tv(request: HttpRequest, code: str) -> HttpResponse:
    castle = screen_with(code).castle
    rooms = [Room(night) for night in nights_open_at(castle)]
    pages = [(room, start) for room in rooms for start in range(0, len(room.in_play) or 1, BOARDS_A_PAGE)]
    turn = int(timezone.now().timestamp() // SECONDS_A_PAGE)
    invitation = castle.invitations.first()
    context: dict[str, Any] = {"castle": castle, "invitation": invitation}
    if invitation:
        context["url"] = shareable_url(request, invitation.get_absolute_url())
    if pages:
        room, start = pages[turn % len(pages)]
        names_from = NAMES_A_PAGE * (turn % (ceil(len(room.waiting) / NAMES_A_PAGE) or 1))
        context |= {
            "room": room,
            "boards": room.in_play[start : start + BOARDS_A_PAGE],
            "waiting": [each.player for each in room.waiting[names_from : names_from + NAMES_A_PAGE]],
            "page": turn % len(pages) + 1,
            "pages": len(pages),
        }
    news = (
        [each.version for each in rooms],
        castle.name,
        invitation,
        context.get("page"),
        context.get("waiting"),
    )
    return live_page(request, "nights/tv.html", context, news)
