"""Club nights: the lobby, checking in, pairing, closing, recaps and the TV."""

from typing import Any

from django.core.cache import cache
from django.core.exceptions import PermissionDenied
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from castles.access import get_castle_as_member, get_castle_as_organizer, get_player
from castles.change_stamps import list_own_subjects, make_activity_subject
from castles.models import Discipline
from core.http import build_shareable_url
from games.models import Status
from nights import attendance, night_settings, open_and_close, pairing, tv_links
from nights.access import get_night, get_night_as_organizer, get_screen, list_open_nights
from nights.models import Night, State
from nights.night_games import get_unfinished_games
from nights.own_places import Place, list_places
from nights.recaps import build_recap
from nights.room import Room
from nights.shared_rooms import get_shared_room
from nights.wait_reasons import explain_call_off
from rookery.api.base import POLL_PARAMETER, Endpoint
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
from rookery.api.tournaments.tv import TvSectionSerializer
from tournaments.tv_slides import cut_slides, list_tv_sections

_SHARED_SECONDS = 10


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


class OwnPlaceSerializer(PresenceSerializer):
    board = BoardSerializer(allow_null=True, help_text="The board in play.")
    why_waiting = serializers.ListField(child=serializers.CharField(), help_text="Sentences to show.")
    called_off = CalledOffSerializer(many=True)


class LobbySerializer(RoomSerializer):
    own = OwnPlaceSerializer(many=True, help_text="Me and the players I look after, once checked in.")


class OwnPlacesSerializer(OutputSerializer):
    night = NightSerializer()
    own = OwnPlaceSerializer(many=True, help_text="Me and the players I look after, once checked in.")


class TvSerializer(OutputSerializer):
    castle = serializers.CharField(help_text="Its name.")
    code = serializers.CharField(allow_null=True, help_text="An invitation's.")
    rooms = RoomSerializer(many=True)
    sections = TvSectionSerializer(many=True, help_text="Of today's tournaments, or of the one next due.")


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


def _describe_places(places: list[Place]) -> list[dict[str, Any]]:
    """Return what `OwnPlaceSerializer` reads, for those who have checked in."""
    return [
        {
            "player": place.player,
            "state": place.person.state,
            "breaks_after_game": place.person.breaks_after_game,
            "board": place.board,
            "why_waiting": place.why_waiting,
            "called_off": [
                {"game": each.game_id, "why": explain_call_off(each, place.player)}
                for each in place.person.called_off
            ],
        }
        for place in places
        if place.person
    ]


def _serialize_lobby(room: Room, places: list[Place]) -> dict[str, Any]:
    """Return a `LobbySerializer`'s data. The shared part is serialized once for each change."""
    key = f"lobby:{room.night.pk}:{room.version}"
    shared = cache.get_or_set(key, lambda: dict(RoomSerializer(room).data), _SHARED_SECONDS) or {}
    return {**shared, "own": OwnPlaceSerializer(_describe_places(places), many=True).data}


class NightEndpoint(Endpoint):
    def reply_with_lobby(self, night: Night) -> Response:
        return Response(_serialize_lobby(Room(night), list_places(self.actor, night, {})))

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
        return self.reply_with_lobby(
            open_and_close.open_night(
                actor=self.actor,
                castle=get_castle_as_organizer(self.actor, slug),
                **self.read_input(OpenNightSerializer),
            )
        )


class OneNight(NightEndpoint):
    @extend_schema(
        parameters=[POLL_PARAMETER], responses={200: LobbySerializer, 204: None}, summary="The lobby"
    )
    def get(self, request: Request, night_id: int) -> Response:
        night = get_night(self.actor, night_id)
        room = get_shared_room(night) if "version" in request.query_params else Room(night)
        places = list_places(self.actor, night, {})
        shown = room.version, [place.shown_in_lobby for place in places]
        if self.has_version(shown, [make_activity_subject(night.castle_id)]):
            return Response(status=204)
        return Response(_serialize_lobby(room, places))

    @extend_schema(
        request=NightChangeSerializer, responses=LobbySerializer, summary="Change how a night is paired"
    )
    def patch(self, request: Request, night_id: int) -> Response:
        night = get_night(self.actor, night_id)
        night_settings.change_night(actor=self.actor, night=night, **self.read_input(NightChangeSerializer))
        return self.reply_with_lobby(night)


class OwnPlaces(Endpoint):
    @extend_schema(
        parameters=[POLL_PARAMETER],
        responses={200: OwnPlacesSerializer, 204: None},
        summary="My own part of the lobby, which a phone should poll",
    )
    def get(self, request: Request, night_id: int) -> Response:
        night = get_night(self.actor, night_id)
        places = list_places(self.actor, night, {})
        watched = [
            *list_own_subjects(self.actor),
            *(each for place in places for each in place.watched_in_lobby),
        ]
        if self.has_version((night.shown, [place.shown_in_lobby for place in places]), watched):
            return Response(status=204)
        return self.reply(OwnPlacesSerializer, {"night": night, "own": _describe_places(places)})


class Presence(NightEndpoint):
    @extend_schema(
        request=StateSerializer, responses=LobbySerializer, summary="Check in, play again, rest or leave"
    )
    def put(self, request: Request, night_id: int, player_id: int) -> Response:
        about = self.about(night_id, player_id)
        attendance.set_attendance(**about, **self.read_input(StateSerializer))
        return self.reply_with_lobby(about["night"])


class NotHere(NightEndpoint):
    @extend_schema(
        request=NotHereSerializer,
        responses=LobbySerializer,
        summary="This player's opponent has not turned up",
    )
    def post(self, request: Request, night_id: int, player_id: int) -> Response:
        about = self.about(night_id, player_id)
        attendance.report_absent_opponent(**about, game_id=self.read_input(NotHereSerializer)["game"])
        return self.reply_with_lobby(about["night"])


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
        return self.reply_with_lobby(night)


class PairByHand(NightEndpoint):
    @extend_schema(request=TwoPlayersSerializer, responses=LobbySerializer, summary="Pair two players")
    def post(self, request: Request, night_id: int) -> Response:
        night = get_night(self.actor, night_id)
        pairing.pair_by_hand(actor=self.actor, night=night, **self.read_input(TwoPlayersSerializer))
        return self.reply_with_lobby(night)


class Swap(NightEndpoint):
    @extend_schema(
        request=TwoPlayersSerializer, responses=LobbySerializer, summary="Have two players change places"
    )
    def post(self, request: Request, night_id: int) -> Response:
        night = get_night(self.actor, night_id)
        pairing.swap_players(actor=self.actor, night=night, **self.read_input(TwoPlayersSerializer))
        return self.reply_with_lobby(night)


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

    @extend_schema(
        parameters=[POLL_PARAMETER], responses={200: TvSerializer, 204: None}, summary="What the TV shows"
    )
    def get(self, request: Request, code: str) -> Response:
        castle = get_screen(code).castle
        rooms = [Room(night) for night in list_open_nights(castle)]
        invitation = castle.invitations.values_list("code", flat=True).first()
        sections = list_tv_sections(castle)
        slides = [slide.shown for section in sections for slide in cut_slides(section)]
        shown = castle.name, invitation, [room.version for room in rooms], slides
        if self.has_version(shown, [make_activity_subject(castle.pk)]):
            return Response(status=204)
        return self.reply(
            TvSerializer, {"castle": castle.name, "code": invitation, "rooms": rooms, "sections": sections}
        )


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
