from typing import Any

from django.core.exceptions import PermissionDenied
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from castles.access import castle_for_member, castle_for_organizer, player_for
from castles.models import Discipline
from games.models import Status
from nights import attending, pairing, running
from nights.access import night_for, night_for_organizer, nights_open_at, own_players, screen_with
from nights.explaining import explain_call_off, explain_wait
from nights.models import Night, State
from nights.recaps import recap
from nights.results import unfinished
from nights.room import Person, Room
from rookery.api.base import Endpoint
from rookery.api.game_shapes import AcceptedSerializer, GameSerializer
from rookery.api.games import GameEndpoint
from rookery.api.players import LineSerializer
from rookery.api.shapes import (
    DisciplineSerializer,
    Input,
    KnownPlayerField,
    PersonSerializer,
    RatingSerializer,
    Shape,
    id_field,
)


class NightSerializer(Shape):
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


class BoardSerializer(Shape):
    number = serializers.IntegerField()
    round = serializers.IntegerField()
    game = serializers.IntegerField(source="game_id")
    players = PersonSerializer(many=True, source="players_on_show")
    shows_sides = serializers.BooleanField(
        help_text="Whether the first of them moves first. If not, read the game."
    )
    status = serializers.ChoiceField(Status.choices, source="game.status")


class PresenceSerializer(Shape):
    player = PersonSerializer()
    state = serializers.ChoiceField(State.choices)
    breaks_after_game = serializers.BooleanField(help_text="Choosing `ready` cancels it.")


class RoomSerializer(Shape):
    night = NightSerializer()
    boards = BoardSerializer(many=True, source="in_play", help_text="Those in play.")
    people = PresenceSerializer(many=True, source="present")


class CalledOffSerializer(Shape):
    game = serializers.IntegerField(help_text="It still takes a result, if it was played.")
    why = serializers.CharField()


class OwnPlaceSerializer(Shape):
    player = PersonSerializer()
    why_waiting = serializers.ListField(child=serializers.CharField(), help_text="Sentences to show.")
    called_off = CalledOffSerializer(many=True)


class LobbySerializer(RoomSerializer):
    own = OwnPlaceSerializer(many=True, help_text="Me and the players I look after, once checked in.")


class TvSerializer(Shape):
    castle = serializers.CharField(help_text="Its name.")
    code = serializers.CharField(allow_null=True, help_text="An invitation's.")
    rooms = RoomSerializer(many=True)


class NightChangeSerializer(Input):
    mode = serializers.ChoiceField(Night.Mode.choices, required=False)
    juniors_apart = serializers.BooleanField(required=False)
    with_handicaps = serializers.BooleanField(required=False)
    board_size = serializers.IntegerField(required=False)


class OpenNightSerializer(Input, DisciplineSerializer):
    pass


class NotHereSerializer(Input):
    game = id_field(help_text="That of the board to call off.")


class StateSerializer(Input):
    state = serializers.ChoiceField(
        attending.CHOSEN_STATES,
        help_text="`ready` checks in, or plays again. `left` calls off a board in play.",
    )


class TwoPlayersSerializer(Input):
    first = KnownPlayerField()
    second = KnownPlayerField()


class CloseSerializer(Input):
    claims = serializers.ListField(
        child=id_field(), default=list, help_text="The one-sided reports to accept."
    )


class SpanSerializer(Shape):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    starts_at_first_number = serializers.BooleanField(help_text="The fifth game was played on this night.")


class RecapSerializer(Shape):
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
        own = [room.people[each.pk] for each in own_players(self.actor, night) if each.pk in room.people]
        lobby = {"night": night, "in_play": room.in_play, "present": room.present}
        return self.reply(LobbySerializer, {**lobby, "own": [_own_place(room, each) for each in own]}, status)

    def about(self, night_id: int, player_id: int) -> dict[str, Any]:
        return {
            "actor": self.actor,
            "night": night_for(self.actor, night_id),
            "player": player_for(self.actor, player_id),
        }


class Nights(NightEndpoint):
    @extend_schema(responses=NightSerializer(many=True), summary="A Castle's club nights, newest first")
    def get(self, request: Request, slug: str) -> Response:
        return self.paged(NightSerializer, castle_for_member(self.actor, slug).nights.all())

    @extend_schema(request=OpenNightSerializer, responses=LobbySerializer, summary="Open today's night")
    def post(self, request: Request, slug: str) -> Response:
        return self.room(
            running.open_night(
                actor=self.actor,
                castle=castle_for_organizer(self.actor, slug),
                **self.sent(OpenNightSerializer),
            )
        )


class OneNight(NightEndpoint):
    @extend_schema(responses=LobbySerializer, summary="The lobby")
    def get(self, request: Request, night_id: int) -> Response:
        return self.room(night_for(self.actor, night_id))

    @extend_schema(
        request=NightChangeSerializer, responses=LobbySerializer, summary="Change how a night is paired"
    )
    def patch(self, request: Request, night_id: int) -> Response:
        night = night_for(self.actor, night_id)
        running.change_night(actor=self.actor, night=night, **self.sent(NightChangeSerializer))
        return self.room(night)


class Presence(NightEndpoint):
    @extend_schema(
        request=StateSerializer, responses=LobbySerializer, summary="Check in, play again, rest or leave"
    )
    def put(self, request: Request, night_id: int, player_id: int) -> Response:
        about = self.about(night_id, player_id)
        attending.set_state(**about, **self.sent(StateSerializer))
        return self.room(about["night"])


class NotHere(NightEndpoint):
    @extend_schema(
        request=NotHereSerializer,
        responses=LobbySerializer,
        summary="This player's opponent has not turned up",
    )
    def post(self, request: Request, night_id: int, player_id: int) -> Response:
        about = self.about(night_id, player_id)
        attending.opponent_not_here(**about, game_id=self.sent(NotHereSerializer)["game"])
        return self.room(about["night"])


class PlayersRecap(NightEndpoint):
    @extend_schema(responses=RecapSerializer, summary="How a night went for me, or for a player I look after")
    def get(self, request: Request, night_id: int, player_id: int) -> Response:
        about = self.about(night_id, player_id)
        if not self.actor.acts_for(about["player"]):
            raise PermissionDenied
        return self.reply(RecapSerializer, recap(self.actor, about["player"], about["night"]))


class Pair(NightEndpoint):
    @extend_schema(request=None, responses=LobbySerializer, summary="Pair those who are waiting")
    def post(self, request: Request, night_id: int) -> Response:
        night = night_for(self.actor, night_id)
        pairing.pair_waiting(actor=self.actor, night=night)
        return self.room(night)


class PairByHand(NightEndpoint):
    @extend_schema(request=TwoPlayersSerializer, responses=LobbySerializer, summary="Pair two players")
    def post(self, request: Request, night_id: int) -> Response:
        night = night_for(self.actor, night_id)
        pairing.pair_by_hand(actor=self.actor, night=night, **self.sent(TwoPlayersSerializer))
        return self.room(night)


class Swap(NightEndpoint):
    @extend_schema(
        request=TwoPlayersSerializer, responses=LobbySerializer, summary="Have two players change places"
    )
    def post(self, request: Request, night_id: int) -> Response:
        night = night_for(self.actor, night_id)
        pairing.swap(actor=self.actor, night=night, **self.sent(TwoPlayersSerializer))
        return self.room(night)


class Unfinished(GameEndpoint):
    @extend_schema(responses=GameSerializer(many=True), summary="A night's games that are not settled")
    def get(self, request: Request, night_id: int) -> Response:
        return self.many(unfinished(night_for_organizer(self.actor, night_id)))


class Close(Endpoint):
    @extend_schema(request=CloseSerializer, responses=AcceptedSerializer, summary="Close a night")
    def post(self, request: Request, night_id: int) -> Response:
        night = night_for(self.actor, night_id)
        accepted = running.close_night(actor=self.actor, night=night, **self.sent(CloseSerializer))
        return self.reply(AcceptedSerializer, {"accepted": accepted})


class Tv(Endpoint):
    permission_classes = (AllowAny,)

    @extend_schema(responses=TvSerializer, summary="What the TV shows")
    def get(self, request: Request, code: str) -> Response:
        castle = screen_with(code).castle
        rooms = [Room(night) for night in nights_open_at(castle)]
        invitation = castle.invitations.values_list("code", flat=True).first()
        return self.reply(TvSerializer, {"castle": castle.name, "code": invitation, "rooms": rooms})
