from typing import Any

from django.core.exceptions import PermissionDenied
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from castles.access import get_castle_as_member, get_castle_as_organizer, get_player
from castles.models import Discipline
from core.http import build_shareable_url
from games.models import Status
from nights import attendance, night_settings, open_and_close, pairing, tv_links
from nights.access import get_night, get_night_as_organizer, get_screen, list_open_nights, list_own_players
from nights.models import Night, State
from nights.recaps import build_recap
from nights.results import get_unfinished_games
from nights.room import Person, Room
from nights.wait_reasons import explain_call_off, explain_wait
from rookery.api.base import Endpoint
from rookery.api.game_serializers import AcceptedSerializer, GameSerializer
from rookery.api.games import GameEndpoint
from rookery.api.players import LineSerializer
from rookery.api.serializers import (
    DisciplineSerializer,
    InputSerializer,
    KnownPlayerField,
    LinkSerializer,
    OutputSerializer,
    PersonSerializer,
    RatingSerializer,
    make_id_field,
)


class NightSerializer(OutputSerializer):
    id = serializers.IntegerField()
    castle = serializers.SlugField(source="castle.slug")
    discipline = serializers.ChoiceField(Discipline.choices)
    day = serializers.DateField()
    is_open = serializers.BooleanField()
    mode = serializers.ChoiceField(Night.Mode.choices)
    juniors_apart = serializers.BooleanField()
    with_handicaps = serializers.BooleanField()
    board_size = serializers.IntegerField(allow_null=True)
    round = serializers.IntegerField()


class BoardSerializer(OutputSerializer):
    number = serializers.IntegerField()
    round = serializers.IntegerField()
    game = serializers.IntegerField(source="game_id")
    players = PersonSerializer(many=True, source="players_on_show")
    shows_sides = serializers.BooleanField(
        help_text="Whether the first of them moves first. If not, read the game."
    )
    status = serializers.ChoiceField(Status.choices, source="game.status")


class PresenceSerializer(OutputSerializer):
    player = PersonSerializer()
    state = serializers.ChoiceField(State.choices)
    breaks_after_game = serializers.BooleanField(help_text="Choosing `ready` cancels it.")


class RoomSerializer(OutputSerializer):
    night = NightSerializer()
    boards = BoardSerializer(many=True, source="in_play", help_text="Those in play.")
    people = PresenceSerializer(many=True, source="present")


class CalledOffSerializer(OutputSerializer):
    game = serializers.IntegerField(help_text="It still takes a result, if it was played.")
    why = serializers.CharField()


class OwnPlaceSerializer(OutputSerializer):
    player = PersonSerializer()
    why_waiting = serializers.ListField(child=serializers.CharField(), help_text="Sentences to show.")
    called_off = CalledOffSerializer(many=True)


class LobbySerializer(RoomSerializer):
    own = OwnPlaceSerializer(many=True, help_text="Me and the players I look after, once checked in.")


class TvSerializer(OutputSerializer):
    castle = serializers.CharField(help_text="Its name.")
    code = serializers.CharField(allow_null=True, help_text="An invitation's.")
    rooms = RoomSerializer(many=True)


class NightChangeSerializer(InputSerializer):
    mode = serializers.ChoiceField(Night.Mode.choices, required=False)
    juniors_apart = serializers.BooleanField(required=False)
    with_handicaps = serializers.BooleanField(required=False)
    board_size = serializers.IntegerField(required=False)


class OpenNightSerializer(InputSerializer, DisciplineSerializer):
    pass


class NotHereSerializer(InputSerializer):
    game = make_id_field(help_text="That of the board to call off.")


class StateSerializer(InputSerializer):
    state = serializers.ChoiceField(
        attendance.CHOSEN_STATES,
        help_text="`ready` checks in, or plays again. `left` calls off a board in play.",
    )


class TwoPlayersSerializer(InputSerializer):
    first = KnownPlayerField()
    second = KnownPlayerField()


class CloseSerializer(InputSerializer):
    claims = serializers.ListField(
        child=make_id_field(), default=list, help_text="The one-sided reports to accept."
    )


class SpanSerializer(OutputSerializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    starts_at_first_number = serializers.BooleanField(help_text="The fifth game was played on this night.")


class RecapSerializer(OutputSerializer):
    games = LineSerializer(many=True, source="lines")
    won = serializers.IntegerField()
    drawn = serializers.IntegerField()
    lost = serializers.IntegerField()
    change = serializers.IntegerField(allow_null=True, help_text="From the start of `span` to its end.")
    span = SpanSerializer(
        allow_null=True, help_text="Two shown numbers, if nothing but this night's games lies between them."
    )
    rating = RatingSerializer(allow_null=True, help_text="As it is now.")
    new_opponents = PersonSerializer(many=True)


def _own_place(room: Room, person: Person) -> dict[str, Any]:
    called_off = [
        {"game": each.game_id, "why": explain_call_off(each, person.player)} for each in person.called_off
    ]
    return {"player": person.player, "why_waiting": explain_wait(room, person), "called_off": called_off}


class NightEndpoint(Endpoint):
    def room(self, night: Night, status: int = 200) -> Response:
        room = Room(night)
        own = [room.people[each.pk] for each in list_own_players(self.actor, night) if each.pk in room.people]
        lobby = {"night": night, "in_play": room.in_play, "present": room.present}
        return self.reply(LobbySerializer, {**lobby, "own": [_own_place(room, each) for each in own]}, status)

    def about(self, night_id: int, player_id: int) -> dict[str, Any]:
        return {
            "actor": self.actor,
            "night": get_night(self.actor, night_id),
            "player": get_player(self.actor, player_id),
        }


class Nights(NightEndpoint):
    @extend_schema(responses=NightSerializer(many=True), summary="A Castle's club nights, newest first")
    def get(self, request: Request, slug: str) -> Response:
        return self.reply_with_page(NightSerializer, get_castle_as_member(self.actor, slug).nights.all())

    @extend_schema(request=OpenNightSerializer, responses=LobbySerializer, summary="Open today's night")
    def post(self, request: Request, slug: str) -> Response:
        return self.room(
            open_and_close.open_night(
                actor=self.actor,
                castle=get_castle_as_organizer(self.actor, slug),
                **self.read_input(OpenNightSerializer),
            )
        )


class OneNight(NightEndpoint):
    @extend_schema(responses=LobbySerializer, summary="The lobby")
    def get(self, request: Request, night_id: int) -> Response:
        return self.room(get_night(self.actor, night_id))

    @extend_schema(
        request=NightChangeSerializer, responses=LobbySerializer, summary="Change how a night is paired"
    )
    def patch(self, request: Request, night_id: int) -> Response:
        night = get_night(self.actor, night_id)
        night_settings.change_night(actor=self.actor, night=night, **self.read_input(NightChangeSerializer))
        return self.room(night)


class Presence(NightEndpoint):
    @extend_schema(
        request=StateSerializer, responses=LobbySerializer, summary="Check in, play again, rest or leave"
    )
    def put(self, request: Request, night_id: int, player_id: int) -> Response:
        about = self.about(night_id, player_id)
        attendance.set_attendance(**about, **self.read_input(StateSerializer))
        return self.room(about["night"])


class NotHere(NightEndpoint):
    @extend_schema(
        request=NotHereSerializer,
        responses=LobbySerializer,
        summary="This player's opponent has not turned up",
    )
    def post(self, request: Request, night_id: int, player_id: int) -> Response:
        about = self.about(night_id, player_id)
        attendance.report_absent_opponent(**about, game_id=self.read_input(NotHereSerializer)["game"])
        return self.room(about["night"])


class PlayersRecap(NightEndpoint):
    @extend_schema(responses=RecapSerializer, summary="How a night went for me, or for a player I look after")
    def get(self, request: Request, night_id: int, player_id: int) -> Response:
        about = self.about(night_id, player_id)
        if not self.actor.acts_for(about["player"]):
            raise PermissionDenied
        return self.reply(RecapSerializer, build_recap(self.actor, about["player"], about["night"]))


class Pair(NightEndpoint):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        # With an idempotency key, all of `post` runs in a transaction, and the matching must stay out of it.
        if request.method == "POST":
            self.draw = pairing.draw_waiting(
                actor=self.actor, night=get_night(self.actor, kwargs["night_id"])
            )

    @extend_schema(request=None, responses=LobbySerializer, summary="Pair those who are waiting")
    def post(self, request: Request, night_id: int) -> Response:
        night = get_night(self.actor, night_id)
        pairing.pair_waiting(actor=self.actor, night=night, draw=self.draw)
        return self.room(night)


class PairByHand(NightEndpoint):
    @extend_schema(request=TwoPlayersSerializer, responses=LobbySerializer, summary="Pair two players")
    def post(self, request: Request, night_id: int) -> Response:
        night = get_night(self.actor, night_id)
        pairing.pair_by_hand(actor=self.actor, night=night, **self.read_input(TwoPlayersSerializer))
        return self.room(night)


class Swap(NightEndpoint):
    @extend_schema(
        request=TwoPlayersSerializer, responses=LobbySerializer, summary="Have two players change places"
    )
    def post(self, request: Request, night_id: int) -> Response:
        night = get_night(self.actor, night_id)
        pairing.swap_players(actor=self.actor, night=night, **self.read_input(TwoPlayersSerializer))
        return self.room(night)


class Unfinished(GameEndpoint):
    @extend_schema(responses=GameSerializer(many=True), summary="A night's games that are not settled")
    def get(self, request: Request, night_id: int) -> Response:
        return self.reply_with_games(get_unfinished_games(get_night_as_organizer(self.actor, night_id)))


class Close(Endpoint):
    @extend_schema(request=CloseSerializer, responses=AcceptedSerializer, summary="Close a night")
    def post(self, request: Request, night_id: int) -> Response:
        night = get_night(self.actor, night_id)
        accepted = open_and_close.close_night(
            actor=self.actor, night=night, **self.read_input(CloseSerializer)
        )
        return self.reply(AcceptedSerializer, {"accepted": accepted})


class Tv(Endpoint):
    permission_classes = (AllowAny,)

    @extend_schema(responses=TvSerializer, summary="What the TV shows")
    def get(self, request: Request, code: str) -> Response:
        castle = get_screen(code).castle
        rooms = [Room(night) for night in list_open_nights(castle)]
        invitation = castle.invitations.values_list("code", flat=True).first()
        return self.reply(TvSerializer, {"castle": castle.name, "code": invitation, "rooms": rooms})


class TvLink(Endpoint):
    keeps_answers = False

    @extend_schema(request=None, responses=LinkSerializer, summary="The TV's link, made if there is none")
    def put(self, request: Request, slug: str) -> Response:
        screen = tv_links.make_screen(actor=self.actor, castle=get_castle_as_organizer(self.actor, slug))
        return self.reply(LinkSerializer, {"url": build_shareable_url(request, screen.get_absolute_url())})

    @extend_schema(responses={204: None}, summary="Revoke the TV's link")
    def delete(self, request: Request, slug: str) -> Response:
        tv_links.revoke_screen(actor=self.actor, castle=get_castle_as_organizer(self.actor, slug))
        return Response(status=204)
