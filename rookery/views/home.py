from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from accounts.hosting import has_host
from accounts.models import Player
from accounts.tokens import digest
from accounts.web import viewer_of
from castles.access import memberships_of
from castles.models import Membership
from games.history import lines
from games.models import Game, Status
from games.queues import awaiting_acceptance, games_to_witness, open_games_of
from games.views.seats import Seat
from rookery import demo
from rookery.navigation import inbox_count

_RECENT_GAMES = 5
_GAMES_TO_WITNESS = 10


@login_not_required
def home(request: HttpRequest) -> HttpResponse:
    """The page polls itself with the version that it shows, and gets 204 until there is news."""
    viewer, shown_version = viewer_of(request), request.GET.get("version")
    if viewer is None:
        if shown_version:
            return HttpResponseClientRefresh()
        cast = demo.CAST if settings.DEMO else None
        return render(request, "rookery/welcome.html", {"cast": cast, "has_host": has_host()})
    news = _news(viewer)
    if shown_version == news["version"]:
        return HttpResponse(status=204)
    return render(request, "rookery/home.html", news)


def _news(viewer: Player) -> dict[str, Any]:
    seats = [Seat.of(viewer, game) for game in open_games_of(viewer)]
    to_witness = [Seat.of(viewer, game) for game in games_to_witness(viewer)[:_GAMES_TO_WITNESS]]
    decided = (
        Game.objects.of(viewer).filter(status=Status.CONFIRMED).select_related("first", "second", "castle")
    )
    recent = lines(viewer, viewer, decided.newest_first()[:_RECENT_GAMES])
    memberships = memberships_of(viewer)
    counts = {"to_accept": awaiting_acceptance(viewer).count(), "to_rule": inbox_count(viewer)}
    return {
        "to_answer": [seat for seat in seats if seat.to_answer and not seat.own],
        "to_wait_for": [seat for seat in seats if seat.own or not seat.to_answer],
        "to_witness": to_witness,
        "recent": recent,
        "asked": [each for each in memberships if each.status == Membership.Status.ASKED],
        "is_member": any(each.status == Membership.Status.ADMITTED for each in memberships),
        **counts,
        "version": digest(
            [(claim.pk, seat.game.open_since) for seat in seats + to_witness for claim in seat.game.claims],
            [(line.played_at, line.score, line.counting, line.effect) for line in recent],
            [(each.pk, each.status, each.role) for each in memberships],
            counts,
        )[:16],
    }
