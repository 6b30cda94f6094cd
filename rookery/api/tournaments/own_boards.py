"""The tournament games that a player still has to play, and starting one at a club night."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from castles.change_stamps import list_own_subjects
from games.access import get_game
from games.inbox import get_open_games
from games.views.seats import Seat
from nights.access import get_night
from nights.models import Board
from nights.tournament_boards import list_own_boards, start_board
from rookery.api.base import POLL_PARAMETER
from rookery.api.game_serializers import GameSerializer, serialize_games
from rookery.api.serializers import OutputSerializer, PersonSerializer
from rookery.api.tournaments.base import TournamentEndpoint


class PlacedGameSerializer(OutputSerializer):
    number = serializers.IntegerField(help_text="That of its board in the room.")
    game = GameSerializer()


class OwnBoardSerializer(PlacedGameSerializer):
    player = PersonSerializer(help_text="Me, or the player I look after.")


class OwnBoardsSerializer(OutputSerializer):
    to_play = OwnBoardSerializer(many=True, help_text="Those that have a day.")
    to_arrange = OwnBoardSerializer(many=True, help_text="Postponed, or to be played in any order.")


class OwnBoards(TournamentEndpoint):
    @extend_schema(
        parameters=[POLL_PARAMETER],
        responses={200: OwnBoardsSerializer, 204: None},
        summary="The tournament boards that wait for a report from me, or from a player I look after",
    )
    def get(self, request: Request) -> Response:
        own = list_own_boards(self.actor, get_open_games(self.actor).in_bulk())
        days = [seat.game.day for seat in own.seats]
        if self.has_version((own.shown, days), list_own_subjects(self.actor)):
            return Response(status=204)
        described = {"to_play": self._describe(own.to_play), "to_arrange": self._describe(own.to_arrange)}
        return self.reply(OwnBoardsSerializer, described)

    def _describe(self, boards: list[tuple[Board, Seat]]) -> list[dict[str, Any]]:
        games = serialize_games(self.actor, [seat.game for _board, seat in boards])
        return [
            {"number": board.number, "game": game, "player": seat.side}
            for (board, seat), game in zip(boards, games, strict=True)
        ]


class StartGame(TournamentEndpoint):
    @extend_schema(
        request=None,
        responses=PlacedGameSerializer,
        summary="Start a tournament game that has no date, at this night",
    )
    def post(self, request: Request, night_id: int, game_id: int) -> Response:
        night, game = get_night(self.actor, night_id), get_game(self.actor, game_id)
        board = start_board(actor=self.actor, night=night, game=game)
        placed = {"number": board.number, "game": serialize_games(self.actor, [game])[0]}
        return self.reply(PlacedGameSerializer, placed)
