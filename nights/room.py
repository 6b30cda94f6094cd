"""`Room`, a read-only snapshot of who is where at a night. The lobby, desk, TV and pairing all use it.

Reporting a game does not update `Attendance`, because `games` cannot import `nights`. A player's current
state is therefore derived here, from the stored state and their boards. A room holds no ratings, so a page
built from it cannot show one.
"""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import cast

from django.core.cache import cache
from django.db import connection
from django.db.models import Q
from django.forms import model_to_dict
from django.utils.translation import gettext as _

from accounts.models import Player
from castles import change_stamps
from core.bulk import pack_ids
from core.hashing import make_digest
from core.stamps import read_stamps
from games.models import Statement, Status
from nights.models import Attendance, Board, Night, State
from nights.results import get_unreported_games
from nights.tournament_boards import match_boards_in_play

_CACHE_SECONDS = 10


@dataclass(frozen=True)
class Person:
    """A checked-in member. `state` and `since` are current, and may differ from those of `attendance`."""

    attendance: Attendance
    state: str
    since: datetime
    is_junior: bool
    # Their boards tonight, oldest first and any in play last, without those called off and never reported.
    boards: list[Board]
    # The called-off boards to show them: their latest board, and any that may still need a result.
    called_off: list[Board]
    # The tournament's board that they are at, which makes their state PLAYING. It is not among `boards`.
    tournament_board: Board | None = None

    @property
    def player(self) -> Player:
        return self.attendance.player

    @property
    def is_waiting(self) -> bool:
        return self.state in (State.READY, State.REMATCH)

    @property
    def breaks_after_game(self) -> bool:
        return self.state == State.PLAYING and self.attendance.state == State.BREAK

    @property
    def state_in_words(self) -> str:
        if self.tournament_board:
            return _("Playing in a tournament")
        return _("Playing, then a break") if self.breaks_after_game else str(State(self.state).label)

    @property
    def last_game_id(self) -> int | None:
        return self.boards[-1].game_id if self.boards else None

    @property
    def last_opponent(self) -> Player | None:
        return self.boards[-1].game.opponent_of(self.player) if self.boards else None

    @property
    def shown(self) -> object:
        """What pages show of this person, for the version of a live page."""
        called_off = [board.pk for board in self.called_off]
        return str(self.player), self.state, self.breaks_after_game, called_off, bool(self.tournament_board)

    def can_rematch(self, other: "Person") -> bool:
        """Return whether the last game of both was against each other."""
        return self.last_game_id is not None and self.last_game_id == other.last_game_id


class Room:
    """The people and boards of a night at one moment.

    - `people` has the admitted members who have checked in, by player id and in order of name.
    - `boards` has every board, except those that were called off and never reported.
    - `in_play` has the boards that are being played, by number.
    - `stranded` has the boards that cannot go on but are not yet stored as called off: a player has left the
      night or the Castle, or has a newer board. The room treats them as called off already, and
      `call_offs.lock_room` stores that.

    With `around`, it holds only those players, their last opponents, and the boards of either. That is all
    that one phone shows, and it costs the same in a room of any size.
    """

    def __init__(self, night: Night, around: Collection[Player] | None = None) -> None:
        self.night = night
        wanted = None if around is None else _add_last_opponents(night, {player.pk for player in around})
        all_boards, self._tournament_board_of = _fetch_boards(night, wanted)
        check_ins = night.attendance.select_related("player")
        if wanted is not None:
            seated = {each for board in all_boards for each in (board.game.first_id, board.game.second_id)}
            check_ins = check_ins.filter(player__in=wanted | seated)
        attendance = sorted(check_ins, key=lambda each: (each.player.search_name, each.player_id))
        players = {each.player_id: each.player for each in attendance}
        members = night.castle.memberships.admitted().filter(player__in=pack_ids(players))
        is_junior = dict(members.values_list("player", "is_junior")) if players else {}
        attendance = [each for each in attendance if each.player_id in is_junior]

        statements = Statement.objects.filter(game__in=pack_ids(board.game_id for board in all_boards))
        # A board ends at its game's first statement. Newest come first, so that the dict keeps the oldest.
        self._first_statement_at: dict[int, datetime] = dict(
            statements.order_by("-at").values_list("game", "at") if all_boards else ()
        )
        boards_of: defaultdict[int, list[Board]] = defaultdict(list)
        for board in all_boards:
            board.game.castle = night.castle
            board.game.recognise(
                players[each] for each in (board.game.first_id, board.game.second_id) if each in players
            )
            if board.game_id not in self._first_statement_at:
                # A game with no statements has no claims, and saying so saves a query.
                board.game.claims = []
            boards_of[board.game.first_id].append(board)
            boards_of[board.game.second_id].append(board)

        unplayed = [board for board in all_boards if board.game_id not in self._first_statement_at]
        self.in_play, self.stranded = _find_stranded(
            [board for board in unplayed if not board.game.is_called_off],
            here={each.player_id for each in attendance if each.state != State.LEFT},
        )
        self._called_off = set(unplayed) - set(self.in_play)
        self.boards = [board for board in all_boards if board not in self._called_off]
        was_left = any(board.why_called_off == Board.Reason.LEFT for board in self._called_off)
        self._unreported_ids = (
            set(get_unreported_games(night).values_list("pk", flat=True)) if was_left else set()
        )
        self.people = {
            each.player_id: self._build_person(each, is_junior[each.player_id], boards_of[each.player_id])
            for each in attendance
            if wanted is None or each.player_id in wanted
        }

    def _build_person(self, attendance: Attendance, is_junior: bool, all_boards: list[Board]) -> Person:
        """Return the `Person` for a check-in, deriving their state from their boards."""
        boards = sorted(
            (board for board in all_boards if board not in self._called_off),
            key=lambda board: board.game_id not in self._first_statement_at,
        )
        called_off = [
            board
            for board in all_boards
            if board in self._called_off
            and (
                board.game_id in self._unreported_ids
                if board.why_called_off == Board.Reason.LEFT
                else board == all_boards[-1]
            )
        ]
        state, since = attendance.state, attendance.since
        if boards and boards[-1].game_id not in self._first_statement_at:
            state = State.PLAYING
        elif state == State.PLAYING and all_boards and all_boards[-1] in self._called_off:
            state = State.READY
        elif state == State.PLAYING:
            # Their game is over. They wait again without tapping "Play again" if pairing is by rounds, or if
            # they have no login to tap it with.
            waits_again = self.night.mode == Night.Mode.ROUNDS or not attendance.player.has_login
            state = State.READY if waits_again else State.FINISHED
            since = self._first_statement_at[boards[-1].game_id] if boards else since
        tournament_board = None
        if state not in (State.PLAYING, State.LEFT) and attendance.player_id in self._tournament_board_of:
            state, tournament_board = State.PLAYING, self._tournament_board_of[attendance.player_id]
        return Person(attendance, state, since, is_junior, boards, called_off, tournament_board)

    @property
    def present(self) -> list[Person]:
        return [person for person in self.people.values() if person.state != State.LEFT]

    @property
    def waiting(self) -> list[Person]:
        return [person for person in self.people.values() if person.is_waiting]

    @property
    def starts_new_round(self) -> bool:
        """Whether pairing now would start a new round.

        It would not while a round is being played and nobody who is waiting has had a board in it, as with
        late arrivals.
        """
        rounds = [person.boards[-1].round for person in self.waiting if person.boards]
        return not self.in_play or not self.night.round or self.night.round in rounds

    def board_of(self, player: Player) -> Board | None:
        """Return the board in play that the player is at, or None."""
        return next((board for board in self.in_play if player in board.game.players), None)

    @cached_property
    def version(self) -> str:
        """A digest of what pages show of the room, so that a poll can tell whether anything has changed."""
        people = [person.shown for person in self.people.values()]
        return make_digest(self.night.shown, [board.shown for board in self.boards], people)


def _fetch_boards(night: Night, player_ids: set[int] | None) -> tuple[list[Board], dict[int, Board]]:
    """Return the night's boards, and the tournament boards in play by player id: these players', or all."""
    boards = Board.objects.filter(Q(night=night) | match_boards_in_play(night.castle_id, night.day))
    if player_ids is not None:
        boards = boards.filter(_match_boards_of(player_ids))
    at_night, in_tournaments = [], {}
    for board in boards.select_related("game"):
        if board.night_id:
            board.night = night
            at_night.append(board)
        else:
            in_tournaments |= {board.game.first_id: board, board.game.second_id: board}
    return at_night, in_tournaments


def _match_boards_of(player_ids: Collection[int]) -> Q:
    return Q(game__first__in=player_ids) | Q(game__second__in=player_ids)


def _add_last_opponents(night: Night, player_ids: set[int]) -> set[int]:
    """Return these ids, and those of whom each is playing or has played last."""
    boards = night.boards.filter(_match_boards_of(player_ids))
    never_played = Q(game__is_called_off=True, game__status=Status.UNREPORTED)
    last_opponent = {}
    for first, second in boards.exclude(never_played).values_list("game__first", "game__second"):
        last_opponent.update({first: second, second: first})
    return player_ids | {last_opponent[each] for each in player_ids & last_opponent.keys()}


def _find_stranded(boards: list[Board], here: set[int]) -> tuple[list[Board], list[Board]]:
    """Return the boards that can go on, by number, and those that cannot.

    `boards` come oldest first, and a player keeps their newest. `here` has the ids of the players who are
    present. A board that a player has left is marked with that reason, but not saved.
    """
    in_play, stranded, free = [], [], set(here)
    for board in reversed(boards):
        players = {board.game.first_id, board.game.second_id}
        if players <= free:
            free -= players
            in_play.append(board)
            continue
        if not players <= here:
            board.why_called_off, board.first_was_absent = Board.Reason.LEFT, board.game.first_id not in here
        stranded.append(board)
    return sorted(in_play, key=lambda board: board.number), stranded


def get_cached_room(night: Night) -> Room:
    """Return the night's whole room, which is read once for each change at the Castle and then shared."""
    # Inside a transaction, changes are not yet announced, and may be rolled back.
    if connection.in_atomic_block:
        return Room(night)
    stamps = read_stamps([change_stamps.make_activity_subject(night.castle_id)])
    key = make_digest("room", model_to_dict(night), stamps)
    return cast(Room, cache.get_or_set(key, lambda: Room(night), _CACHE_SECONDS))
