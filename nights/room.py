"""Who is where at one moment of a night. It holds no ratings, so whatever is drawn from it shows none."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import cast

from django.core.cache import cache
from django.forms import model_to_dict

from accounts.models import Player
from accounts.tokens import digest
from castles import news
from games.models import Statement
from nights.models import Attendance, Board, Night, State
from ratings.bulk import among

_SHARED_SECONDS = 10


@dataclass(frozen=True)
class Person:
    attendance: Attendance
    state: str
    since: datetime
    is_junior: bool
    # Tonight's, oldest first.
    boards: list[Board]

    @property
    def player(self) -> Player:
        return self.attendance.player

    @property
    def is_waiting(self) -> bool:
        return self.state in (State.READY, State.REMATCH)

    @property
    def state_in_words(self) -> str:
        return str(State(self.state).label)

    @property
    def last_game_id(self) -> int | None:
        return self.boards[-1].game_id if self.boards else None

    @property
    def last_opponent(self) -> Player | None:
        return self.boards[-1].game.opponent_of(self.player) if self.boards else None


class Room:
    """`people` are the admitted members who have checked in, by id and in order of name."""

    def __init__(self, night: Night) -> None:
        self.night = night
        attendance = list(night.attendance.select_related("player").order_by("player__search_name", "player"))
        players = [each.player for each in attendance]
        every = list(night.boards.select_related("game"))
        said = Statement.objects.filter(game__in=among(board.game_id for board in every))
        # Newest first, so that each game is left with its first statement.
        self._ended: dict[int, datetime] = dict(said.order_by("-at").values_list("game", "at"))
        self.boards = [each for each in every if each.game_id in self._ended or not each.game.is_called_off]
        self.in_play = sorted(
            (b for b in self.boards if b.game_id not in self._ended), key=lambda b: b.number
        )

        boards_of: defaultdict[int, list[Board]] = defaultdict(list)
        for board in self.boards:
            board.game.castle = night.castle
            board.game.recognise(players)
            if board.game_id not in self._ended:
                board.game.claims = []
            boards_of[board.game.first_id].append(board)
            boards_of[board.game.second_id].append(board)
        members = night.castle.memberships.admitted().filter(player__in=among(each.pk for each in players))
        is_junior = dict(members.values_list("player", "is_junior"))
        self.people = {
            each.player_id: self._person(each, is_junior[each.player_id], boards_of[each.player_id])
            for each in attendance
            if each.player_id in is_junior
        }

    def _person(self, attendance: Attendance, is_junior: bool, boards: list[Board]) -> Person:
        state, since = attendance.state, attendance.since
        if state != State.LEFT and any(board.game_id not in self._ended for board in boards):
            state = State.PLAYING
        elif state == State.PLAYING:
            # Someone with no phone cannot tap "Play again", and in rounds nobody has to.
            goes_on = self.night.mode == Night.Mode.ROUNDS or not attendance.player.has_login
            state = State.READY if goes_on else State.FINISHED
            since = self._ended[boards[-1].game_id] if boards else since
        return Person(attendance, state, since, is_junior, boards)

    @property
    def present(self) -> list[Person]:
        return [person for person in self.people.values() if person.state != State.LEFT]

    @property
    def waiting(self) -> list[Person]:
        return [person for person in self.people.values() if person.is_waiting]

    @property
    def starts_new_round(self) -> bool:
        """False while everyone waiting is a late arrival, or was left over, in a round still being played."""
        rounds = [person.boards[-1].round for person in self.waiting if person.boards]
        return not self.in_play or not self.night.round or self.night.round in rounds

    def board_of(self, player: Player) -> Board | None:
        return next((board for board in self.in_play if player in board.game.players), None)

    @property
    def version(self) -> str:
        night = self.night
        return digest(
            (night.mode, night.round, night.is_open, night.with_handicaps),
            [
                (board.pk, board.game.played_at, board.game.status, board.game.open_since)
                for board in self.boards
            ],
            [(person.player.name, person.state) for person in self.people.values()],
        )


def polled_room(night: Night) -> Room:
    """After news, every phone in the room asks at once. The first works it out for the others."""
    key = digest("room", model_to_dict(night), news.stamps([news.of_castle(night.castle_id)]))
    return cast(Room, cache.get_or_set(key, lambda: Room(night), _SHARED_SECONDS))
