"""A night from outside its Castle: waiting to be let in, or turned away."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import Player
from accounts.web import is_poll, live_page
from castles.access import family_places
from castles.models import Membership, Notice
from nights.access import own_players
from nights.models import Night


def door_page(request: HttpRequest, viewer: Player, night: Night) -> HttpResponse:
    if asking := own_players(viewer, night, Membership.Status.ASKED):
        context = {"night": night, "players": asking}
        return live_page(request, "nights/at_the_door.html", context, [str(each) for each in asking])
    if is_poll(request):
        # A page that polls is loaded afresh on a 404, and then gets the answer below.
        raise Http404
    refusals = refusals_of(viewer, castle=night.castle)
    return render(request, "nights/outside.html", {"night": night, "refusals": refusals})


def refusals_of(viewer: Player, **which: object) -> list[Notice]:
    """The latest notice for each of the viewer's players who was turned away or removed, and is still out."""
    notices = viewer.notices.filter(
        kind=Notice.Kind.MEMBERSHIP, outcome__in=["turned_away", "removed"], **which
    ).select_related("castle", "player")
    latest = {(each.castle_id, each.player_id): each for each in notices.order_by("pk")}
    back_in = {(each.castle_id, each.player_id) for each in family_places(viewer)}
    return [notice for place, notice in latest.items() if place not in back_in]
