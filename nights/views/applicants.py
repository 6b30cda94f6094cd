"""A night from outside its Castle: waiting to be let in, or turned away."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import Player
from castles.access import list_family_memberships
from castles.models import Membership, Notice
from core.live_pages import is_poll, render_live_page
from nights.access import list_own_players
from nights.models import Night


def render_applicant_page(request: HttpRequest, viewer: Player, night: Night) -> HttpResponse:
    if asking := list_own_players(viewer, night, Membership.Status.ASKED):
        context = {"night": night, "players": asking}
        return render_live_page(request, "nights/at_the_door.html", context, [str(each) for each in asking])
    if is_poll(request):
        # A page that polls is loaded afresh on a 404, and then gets the answer below.
        raise Http404
    refusals = list_membership_refusals(viewer, castle=night.castle)
    return render(request, "nights/outside.html", {"night": night, "refusals": refusals})


def list_membership_refusals(viewer: Player, **which: object) -> list[Notice]:
    """The latest notice for each of the viewer's players who was turned away or removed, and is still out."""
    notices = viewer.notices.filter(
        kind=Notice.Kind.MEMBERSHIP, outcome__in=["turned_away", "removed"], **which
    ).select_related("castle", "player")
    latest = {(each.castle_id, each.player_id): each for each in notices.order_by("pk")}
    back_in = {(each.castle_id, each.player_id) for each in list_family_memberships(viewer)}
    return [notice for place, notice in latest.items() if place not in back_in]
