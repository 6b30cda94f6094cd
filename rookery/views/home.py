from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django_htmx.http import HttpResponseClientRefresh

from accounts.hosting import has_host
from accounts.models import Player
from accounts.web import is_poll, live_page, viewer_of
from castles.access import castles_run_by, family_ids, memberships_of
from castles.models import Membership
from games.history import lines
from games.models import Game, Status
from games.queues import awaiting_acceptance, games_to_witness, open_games_of
from games.views.seats import Seat, lazy_repeats
from nights.access import nights_known_to
from nights.models import Night, Screen
from nights.room import Room, polled_room
from nights.views.lobby import own_players
from people.merging import merges_to_answer
from rookery import demo
from rookery.navigation import inbox_count

_RECAP_LASTS = timedelta(days=3)
_RECENT_GAMES = 5
_GAMES_TO_WITNESS = 10


@login_not_required
def home(request: HttpRequest) -> HttpResponse:
    viewer = viewer_of(request)
    if viewer is None:
        if is_poll(request):
            return HttpResponseClientRefresh()
        demonstrated = (
            {"cast": demo.CAST, "screen": Screen.objects.order_by("pk").first()} if settings.DEMO else {}
        )
        return render(request, "rookery/welcome.html", {**demonstrated, "has_host": has_host()})
    context, news = _games(viewer)
    tonight, nightly_news = _nights(viewer, polled_room if is_poll(request) else Room)
    return live_page(request, "rookery/home.html", context | tonight, (news, nightly_news))


def _nights(viewer: Player, room_of: Callable[[Night], Room]) -> tuple[dict[str, Any], object]:
    nights = nights_known_to(viewer)
    rooms = [room_of(night) for night in nights.filter(closed_at=None) if night.is_open]
    run = castles_run_by(viewer)
    cards = [
        {
            "night": room.night,
            "person": room.people.get(viewer.pk),
            "board": room.board_of(viewer),
            "plays": viewer in own_players(viewer, room.night),
            "runs": room.night.castle in run,
        }
        for room in rooms
    ]
    lately = nights.filter(
        closed_at__gt=timezone.now() - _RECAP_LASTS, attendance__player__in=family_ids(viewer)
    )
    context = {
        "night_cards": cards,
        "to_open": [
            (castle, discipline)
            for castle in run
            for discipline in castle.disciplines
            if all((room.night.castle, room.night.discipline) != (castle, discipline) for room in rooms)
        ],
        "recap": lately.first(),
    }
    return context, ([room.version for room in rooms], context["to_open"], context["recap"])


def _games(viewer: Player) -> tuple[dict[str, Any], object]:
    seats = [Seat.of(viewer, game) for game in open_games_of(viewer)]
    to_witness = [Seat.of(viewer, game) for game in games_to_witness(viewer)[:_GAMES_TO_WITNESS]]
    decided = (
        Game.objects.of(viewer).filter(status=Status.CONFIRMED).select_related("first", "second", "castle")
    )
    recent = lines(viewer, viewer, decided.newest_first()[:_RECENT_GAMES])
    memberships = memberships_of(viewer)
    counts = {"to_accept": awaiting_acceptance(viewer).count(), "to_rule": inbox_count(viewer)}
    merges = list(merges_to_answer(viewer))
    context = {
        "merges": merges,
        "likely_repeats": lazy_repeats(seats + to_witness),
        "to_answer": [seat for seat in seats if seat.to_answer and not seat.own],
        "to_wait_for": [seat for seat in seats if seat.own or not seat.to_answer],
        "to_witness": to_witness,
        "recent": recent,
        "wards": viewer.wards.order_by("pk"),
        "asked": [each for each in memberships if each.status == Membership.Status.ASKED],
        "is_member": any(each.status == Membership.Status.ADMITTED for each in memberships),
        **counts,
    }
    news = (
        [(claim.pk, seat.game.open_since) for seat in seats + to_witness for claim in seat.game.claims],
        [(line.played_at, line.score, line.counting, line.effect) for line in recent],
        [(each.pk, each.status, each.role) for each in memberships],
        counts,
        merges,
    )
    return context, news
