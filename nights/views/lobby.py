"""A night from a player's phone."""

from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.web import actor_of, go_back, is_poll, live_page, refusals_as_messages
from castles.access import is_organizer, player_for
from games.models import PLAYED, Status
from games.queues import open_games_of
from games.views.seats import Seat, lazy_repeats
from nights import attending
from nights.access import night_at_the_door, night_for, nights_known_to, own_players
from nights.models import State
from nights.recaps import recap
from nights.results import games_of
from nights.room import Room, polled_room
from nights.turnouts import count_people
from nights.views.door import door_page
from nights.views.places import places_of


def lobby(request: HttpRequest, night_id: int) -> HttpResponse:
    viewer = actor_of(request)
    night = nights_known_to(viewer).filter(pk=night_id).first()
    if night is None:
        return door_page(request, viewer, night_at_the_door(viewer, night_id))
    room = polled_room(night) if is_poll(request) else Room(night)
    waiting = open_games_of(viewer).filter(castle=night.castle)
    # Most phones have none, and asking takes half as long as fetching nothing.
    open_games = waiting.in_bulk() if waiting.exists() else {}
    places = places_of(viewer, room, open_games)
    at_boards = [seat for place in places for _board, seat in place.to_report]
    on_boards = {seat.game.pk for seat in at_boards}
    seats = [Seat.of(viewer, game) for game in open_games.values() if game.pk not in on_boards]
    context = {
        "night": night,
        "room": room,
        "places": places,
        "seats": seats,
        "likely_repeats": lazy_repeats(seats + at_boards),
        "is_organizer": partial(is_organizer, viewer, night.castle),
    }
    claims = [claim.pk for seat in seats for claim in seat.game.claims]
    news = room.version, [place.player.pk for place in places], claims
    return live_page(request, "nights/lobby.html", context, news)


@require_POST
def set_state(request: HttpRequest, night_id: int, player_id: int) -> HttpResponse:
    actor = actor_of(request)
    night = night_for(actor, night_id)
    with refusals_as_messages(request):
        player, state = player_for(actor, player_id), request.POST.get("state", "")
        board = Room(night).board_of(player) if state == State.LEFT else None
        attending.set_state(actor=actor, night=night, player=player, state=state)
        if board:
            message = _("Board %(number)d is called off. If the game was played, it still takes its result.")
            messages.success(request, message % {"number": board.number})
    return go_back(request, night)


def opponent_not_here(request: HttpRequest, night_id: int, player_id: int) -> HttpResponse:
    """GET asks first, because the link lies just under "I lost"."""
    actor = actor_of(request)
    night, player = night_for(actor, night_id), player_for(actor, player_id)
    if request.method == "POST":
        with refusals_as_messages(request):
            attending.opponent_not_here(
                actor=actor, night=night, player=player, game_id=_game_id(request.POST)
            )
        return go_back(request, night)
    attending.require_may_move(actor, night, player)
    with refusals_as_messages(request):
        board = attending.board_in_play(Room(night), player, _game_id(request.GET))
        context = {
            "night": night,
            "player": player,
            "board": board,
            "opponent": board.game.opponent_of(player),
        }
        return render(request, "nights/not_here.html", context)
    return redirect(night)


def _game_id(data: QueryDict) -> int:
    game = data.get("game", "")
    return int(game) if game.isdecimal() and len(game) < 19 else 0


def recap_page(request: HttpRequest, night_id: int) -> HttpResponse:
    viewer = actor_of(request)
    night = night_for(viewer, night_id)
    recaps = [recap(viewer, player, night) for player in own_players(viewer, night)]
    statuses = list(games_of(night).filter(status__in=PLAYED).values_list("status", flat=True))
    context = {
        "night": night,
        "recaps": [each for each in recaps if each.lines or each.unreported] or recaps[:1],
        "people": count_people(night),
        "games": len(statuses),
        "unconfirmed": len(statuses) - statuses.count(Status.CONFIRMED),
    }
    return render(request, "nights/recap.html", context)
