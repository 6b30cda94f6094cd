"""Where the viewer's own players are tonight, for the lobby and the home page."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from accounts.models import Player
from castles.change_stamps import make_activity_subject, make_player_subject
from games.models import Game, Status
from games.views.seats import Seat
from nights.access import list_own_players
from nights.models import Board, Night, State
from nights.room import Person, Room
from nights.shared_rooms import find_shared_room, get_shared_room
from nights.wait_reasons import explain_call_off, explain_ordinary_wait, explain_wait
from nights.waiting_queue import find_possible_opponent, is_in_long_queue


@dataclass(frozen=True)
class Place:
    """Where the viewer, or one of their wards, is at a night.

    The properties are lazy, so a poll that renders nothing does not pay for those that only the template
    uses.
    """

    viewer: Player
    player: Player
    # It may be only the part around the viewer's family.
    room: Room
    # The viewer's games that wait for an answer, by id, with their claims fetched.
    open_games: Mapping[int, Game]

    @property
    def person(self) -> Person | None:
        return self.room.people.get(self.player.pk)

    @property
    def is_here(self) -> bool:
        return self.person is not None and self.person.state != State.LEFT

    @cached_property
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

    @property
    def is_waiting(self) -> bool:
        return self.person is not None and self.person.is_waiting and self.room.night.is_open

    @cached_property
    def _is_in_long_queue(self) -> bool:
        return self.person is not None and is_in_long_queue(self.room.night, self.person)

    @cached_property
    def possible_opponent_id(self) -> int | None:
        return find_possible_opponent(self.room.night, self.person) if self.person else None

    @cached_property
    def why_waiting(self) -> list[str]:
        """Sentences to show. Only the few who have no possible opponent need the whole room for them."""
        if not self.is_waiting:
            return []
        if self._is_in_long_queue or self.possible_opponent_id:
            return explain_ordinary_wait(self.room.night)
        room = get_shared_room(self.room.night)
        person = room.people.get(self.player.pk)
        return explain_wait(room, person) if person else []

    @property
    def rematch_partner(self) -> Person | None:
        """The player's last opponent, if they are still here and have played nobody else since."""
        if not (person := self.person):
            return None
        other = self.room.people.get(person.last_opponent.pk) if person.last_opponent else None
        return other if other and other.state != State.LEFT and person.can_rematch(other) else None

    @property
    def shown(self) -> object:
        """The player's own state and boards, for the version of a live page."""
        if not self.person:
            return str(self.player)
        return self.person.shown, [board.shown for board in self.person.boards]

    @property
    def shown_in_lobby(self) -> object:
        """`shown`, and what the lobby adds from other people's states."""
        partner = self.rematch_partner
        return self.shown, partner and partner.state == State.REMATCH, self.why_waiting

    @property
    def watched(self) -> list[str]:
        """The subjects, beyond the viewer's own, whose changes can alter `shown`."""
        opponent = self.person and self.person.last_opponent
        return [make_player_subject(opponent.pk)] if opponent else []

    @property
    def watched_in_lobby(self) -> list[str]:
        if not self.is_waiting or self._is_in_long_queue:
            return self.watched
        if self.possible_opponent_id:
            return [*self.watched, make_player_subject(self.possible_opponent_id)]
        return [make_activity_subject(self.room.night.castle_id)]

    def _seat_at(self, board: Board) -> Seat:
        return Seat.of(self.viewer, self.open_games.get(board.game_id, board.game))


def list_places(
    viewer: Player, night: Night, open_games: Mapping[int, Game], *, is_poll: bool = False
) -> list[Place]:
    """Return the place of the viewer and of each ward, as far as they are members.

    After a pairing every phone polls at once, and they all use the room that the desk has just read.
    """
    players = list_own_players(viewer, night)
    room = (is_poll and find_shared_room(night)) or Room(night, around=players)
    return [Place(viewer, player, room, open_games) for player in players]
