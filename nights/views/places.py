"""Where the viewer's own players are tonight, for the lobby and the home page."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from accounts.models import Player
from games.models import Game, Status
from games.views.seats import Seat
from nights.access import list_own_players
from nights.models import Board, State
from nights.room import Person, Room
from nights.wait_reasons import explain_call_off, explain_wait


@dataclass(frozen=True)
class Place:
    """Where the viewer, or one of their wards, is at a night.

    The properties are lazy, so a poll that renders nothing does not pay for those that only the template
    uses.
    """

    viewer: Player
    player: Player
    room: Room
    # The viewer's games that wait for an answer, by id, with their claims fetched.
    open_games: Mapping[int, Game]

    @property
    def person(self) -> Person | None:
        return self.room.people.get(self.player.pk)

    @property
    def is_here(self) -> bool:
        return self.person is not None and self.person.state != State.LEFT

    @property
    def board(self) -> Board | None:
        return self.room.board_of(self.player)

    @cached_property
    def to_report(self) -> list[tuple[Board, Seat]]:
        """The boards that still lack this player's report, each with its `Seat`.

        The oldest is first, so that a new board does not move the buttons under a finger. Called-off boards
        are left out: a late report on one is shown with the other open games.
        """
        seats = [
            (board, self._seat_at(board))
            for board in (self.person.boards if self.person else [])
            if board.game.status in (Status.UNREPORTED, Status.WAITING) and not board.game.is_called_off
        ]
        return [(board, seat) for board, seat in seats if seat.side == self.player and not seat.own]

    @cached_property
    def called_off(self) -> list[tuple[Seat, str]]:
        """The `Seat` of each called-off board to show, with a sentence that says why it was called off."""
        boards = self.person.called_off if self.person else []
        return [(self._seat_at(board), explain_call_off(board, self.player)) for board in boards]

    @cached_property
    def why_waiting(self) -> list[str]:
        return explain_wait(self.room, self.person) if self.person else []

    @property
    def rematch_partner(self) -> Person | None:
        """The player's last opponent, if they are still here and have played nobody else since."""
        if not (person := self.person):
            return None
        return next((each for each in self.room.present if each != person and person.can_rematch(each)), None)

    def _seat_at(self, board: Board) -> Seat:
        return Seat.of(self.viewer, self.open_games.get(board.game_id, board.game))


def list_places(viewer: Player, room: Room, open_games: Mapping[int, Game]) -> list[Place]:
    return [Place(viewer, player, room, open_games) for player in list_own_players(viewer, room.night)]
