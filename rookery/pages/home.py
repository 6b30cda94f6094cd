"""The home page: what waits for the viewer, and tonight's club nights."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django_htmx.http import HttpResponseClientRefresh

from accounts.access import get_viewer
from accounts.host import has_host
from accounts.models import Player
from castles.access import get_organized_castles, list_family_memberships
from castles.models import Castle, Membership
from core.live_pages import is_poll, render_live_page
from games.history import build_history_lines
from games.inbox import get_games_to_witness, get_open_games, get_rulings_to_accept
from games.models import Game, Status
from games.views.seats import Seat, find_repeats_lazily
from nights.access import get_known_nights
from nights.models import Night, Screen
from nights.recaps import get_nights_to_recap
from nights.room import Room, get_cached_room
from nights.views.applicants import list_membership_refusals
from nights.views.places import Place, list_places
from people.merges import get_merges_to_answer
from rookery import demo
from rookery.pages.navigation import count_inbox

_REFUSAL_SHOWN_FOR = timedelta(days=3)
_RECENT_GAMES = 5
_GAMES_TO_WITNESS = 10


@login_not_required
def home(request: HttpRequest) -> HttpResponse:
    viewer = get_viewer(request)
    if viewer is None:
        if is_poll(request):
            return HttpResponseClientRefresh()
        demonstrated = (
            {"cast": demo.CAST, "screen": Screen.objects.order_by("pk").first()} if settings.DEMO else {}
        )
        return render(request, "rookery/welcome.html", {**demonstrated, "has_host": has_host()})
    seats = [Seat.of(viewer, game) for game in get_open_games(viewer)]
    context, news = _games(viewer, seats)
    tonight, nightly_news = _nights(viewer, get_cached_room if is_poll(request) else Room, seats)
    castles, castle_news = _castles(viewer)
    return render_live_page(
        request, "rookery/home.html", context | tonight | castles, (news, nightly_news, castle_news)
    )


def _nights(
    viewer: Player, room_of: Callable[[Night], Room], seats: list[Seat]
) -> tuple[dict[str, Any], object]:
    rooms = [room_of(night) for night in get_known_nights(viewer).filter(closed_at=None) if night.is_open]
    run = get_organized_castles(viewer)
    open_games = {seat.game.pk: seat.game for seat in seats}
    cards = [_night_card(room.night, list_places(viewer, room, open_games), run) for room in rooms]
    are_open = {(room.night.castle, room.night.discipline) for room in rooms}
    to_open = [
        (castle, discipline)
        for castle in run
        for discipline in castle.disciplines
        if not castle.is_closed and (castle, discipline) not in are_open
    ]
    recaps = list(get_nights_to_recap(viewer))
    context = {
        "night_cards": cards,
        "is_at_a_night": any(card["is_attended"] for card in cards),
        "to_open": to_open,
        "recaps": recaps,
    }
    return context, ([room.version for room in rooms], to_open, recaps)


def _night_card(night: Night, places: list[Place], run: list[Castle]) -> dict[str, Any]:
    return {
        "night": night,
        "places": places,
        "runs": night.castle in run,
        "is_attended": any(place.is_here for place in places),
        # Someone who has left may still have a result to give.
        "has_lobby": any(place.is_here or place.to_report or place.called_off for place in places),
    }


def _castles(viewer: Player) -> tuple[dict[str, Any], object]:
    """Where the viewer and those they look after stand with their Castles."""
    places = list_family_memberships(viewer)
    refusals = list_membership_refusals(viewer, is_seen=False, at__gt=timezone.now() - _REFUSAL_SHOWN_FOR)
    admitted = [each for each in places if each.status == Membership.Status.ADMITTED]
    context = {
        "wards": viewer.wards.order_by("pk"),
        "asked": [each for each in places if each.status == Membership.Status.ASKED],
        "refusals": refusals,
        "has_castle": bool(admitted),
        "closed_castles": list(dict.fromkeys(each.castle for each in admitted if each.castle.is_closed)),
        "can_add": any(not each.castle.is_closed for each in admitted),
    }
    news = [(each.pk, each.status, each.role, each.castle.is_closed) for each in places]
    return context, (news, [each.pk for each in refusals])


def _games(viewer: Player, seats: list[Seat]) -> tuple[dict[str, Any], object]:
    to_witness = [Seat.of(viewer, game) for game in get_games_to_witness(viewer)[:_GAMES_TO_WITNESS]]
    decided = (
        Game.objects.of(viewer).filter(status=Status.CONFIRMED).select_related("first", "second", "castle")
    )
    recent = build_history_lines(viewer, viewer, decided.newest_first()[:_RECENT_GAMES])
    counts = {"to_accept": get_rulings_to_accept(viewer).count(), "to_rule": count_inbox(viewer)}
    merges = list(get_merges_to_answer(viewer))
    context = {
        "merges": merges,
        "likely_repeats": find_repeats_lazily(seats + to_witness),
        "to_answer": [seat for seat in seats if seat.to_answer and not seat.own],
        "to_wait_for": [seat for seat in seats if seat.own or not seat.to_answer],
        "to_witness": to_witness,
        "recent": recent,
        **counts,
    }
    news = (
        [(claim.pk, seat.game.open_since) for seat in seats + to_witness for claim in seat.game.claims],
        [(line.played_at, line.score, line.counting, line.effect) for line in recent],
        counts,
        merges,
    )
    return context, news
