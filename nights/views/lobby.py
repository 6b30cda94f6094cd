"""A night from a player's phone."""

from dataclasses import dataclass
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.models import Player
from accounts.web import actor_of, go_back, is_poll, live_page, refusals_as_messages
from castles.access import family_places, is_organizer, player_for
from castles.models import Membership
from games.models import Game, Status
from games.queues import open_games_of
from games.views.seats import Seat, lazy_repeats
from nights import attending
from nights.access import night_at_the_door, night_for
from nights.models import Board, Night, State
from nights.reviews import recap
from nights.room import Person, Room, polled_room
from nights.running import games_of


@dataclass(frozen=True)
class Place:
    """One of the viewer's own players tonight."""

    player: Player
    person: Person | None
    # Boards that still lack this player's word, oldest first: new ones must not shift the buttons.
    to_report: list[tuple[Board, Seat]]
    rematch_offered: bool
    opponent_has_left: bool


def own_players(viewer: Player, night: Night) -> list[Player]:
    admitted = (
        each
        for each in family_places(viewer)
        if each.castle_id == night.castle_id and each.status == Membership.Status.ADMITTED
    )
    return sorted((each.player for each in admitted), key=lambda player: player != viewer)


def lobby(request: HttpRequest, night_id: int) -> HttpResponse:
    viewer = actor_of(request)
    if at_the_door := night_at_the_door(viewer, night_id):
        return live_page(request, "nights/at_the_door.html", {"night": at_the_door}, "at the door")
    night = night_for(viewer, night_id)
    room = polled_room(night) if is_poll(request) else Room(night)
    players = own_players(viewer, night)
    waiting = open_games_of(viewer).filter(castle=night.castle)
    # Most phones have none, and asking takes half as long as fetching nothing.
    open_games = waiting.in_bulk() if waiting.exists() else {}
    places = [_place(viewer, player, room, open_games) for player in players]
    on_boards = {board.game_id for place in places for board, _seat in place.to_report}
    seats = [Seat.of(viewer, game) for game in open_games.values() if game.pk not in on_boards]
    context = {
        "night": night,
        "room": room,
        "places": places,
        "seats": seats,
        "likely_repeats": lazy_repeats(
            seats + [seat for place in places for _board, seat in place.to_report]
        ),
        "is_organizer": partial(is_organizer, viewer, night.castle),
    }
    news = room.version, players, [claim.pk for seat in seats for claim in seat.game.claims]
    return live_page(request, "nights/lobby.html", context, news)


def _place(viewer: Player, player: Player, room: Room, open_games: dict[int, Game]) -> Place:
    person = room.people.get(player.pk)
    seats = [
        (board, Seat.of(viewer, open_games.get(board.game_id, board.game)))
        for board in (person.boards if person else [])
        if board.game.status in (Status.UNREPORTED, Status.WAITING)
    ]
    to_report = [(board, seat) for board, seat in seats if seat.side == player and not seat.own]
    opponent = room.people.get(person.last_opponent.pk) if person and person.last_opponent else None
    offered = opponent is not None and opponent.state == State.REMATCH and opponent.last_opponent == player
    return Place(player, person, to_report, offered, opponent is not None and opponent.state == State.LEFT)


@require_POST
def set_state(request: HttpRequest, night_id: int, player_id: int) -> HttpResponse:
    actor = actor_of(request)
    night = night_for(actor, night_id)
    with refusals_as_messages(request):
        player, state = player_for(actor, player_id), request.POST.get("state", "")
        attending.set_state(actor=actor, night=night, player=player, state=state)
        if state == State.BREAK and Room(night).board_of(player):
            messages.success(request, _("The break starts after this game."))
    # For a guest the session is the account, so each club night renews it.
    request.session.modified = True
    return go_back(request, night)


@require_POST
def opponent_not_here(request: HttpRequest, night_id: int, player_id: int) -> HttpResponse:
    actor = actor_of(request)
    night = night_for(actor, night_id)
    with refusals_as_messages(request):
        game = request.POST.get("game", "")
        game_id = int(game) if game.isdecimal() and len(game) < 19 else 0
        attending.opponent_not_here(
            actor=actor, night=night, player=player_for(actor, player_id), game_id=game_id
        )
    return go_back(request, night)


def recap_page(request: HttpRequest, night_id: int) -> HttpResponse:
    viewer = actor_of(request)
    night = night_for(viewer, night_id)
    recaps = [recap(viewer, player, night) for player in own_players(viewer, night)]
    context = {
        "night": night,
        "recaps": [each for each in recaps if each.lines] or recaps[:1],
        "people": len(Room(night).people),
        "games": games_of(night).filter(status=Status.CONFIRMED).count(),
    }
    return render(request, "nights/recap.html", context)
