"""What someone sees of a night while they wait to be admitted to its Castle, or after being turned away."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import Player
from castles.access import list_family_memberships
from castles.change_stamps import list_own_subjects
from castles.models import Membership, Notice
from core.live_pages import is_poll, render_live_page
from core.queries import fetch_rare_rows
from nights.access import list_own_players
from nights.models import Night


def render_applicant_page(request: HttpRequest, viewer: Player, night: Night) -> HttpResponse:
    """Render the live page for an applicant or, if nobody is applying, the page for an outsider."""
    if applicants := list_own_players(viewer, night, Membership.Status.ASKED):
        context = {"night": night, "players": applicants}
        shown = [str(each) for each in applicants]
        return render_live_page(request, "nights/at_the_door.html", context, shown, list_own_subjects(viewer))
    if is_poll(request):
        # A 404 makes the polling page reload, and that request gets the page below.
        raise Http404
    refusals = list_membership_refusals(viewer, castle=night.castle)
    return render(request, "nights/outside.html", {"night": night, "refusals": refusals})


def list_membership_refusals(viewer: Player, **filters: object) -> list[Notice]:
    """Return the latest refusal or removal notice for each of the viewer's family who has not rejoined."""
    notices = viewer.notices.filter(
        kind=Notice.Kind.MEMBERSHIP, outcome__in=["turned_away", "removed"], **filters
    ).select_related("castle", "player")
    latest = {(each.castle_id, each.player_id): each for each in fetch_rare_rows(notices.order_by("pk"))}
    back_in = {(each.castle_id, each.player_id) for each in list_family_memberships(viewer)}
    return [notice for key, notice in latest.items() if key not in back_in]
