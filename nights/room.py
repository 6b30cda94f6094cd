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

from django.db.models import F, Q
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.models import Membership
from core.bulk import pack_ids
from core.hashing import make_digest
from games.models import Game, Statement, Status
from games.repeat_warnings import find_likely_repeats
from nights.models import Attendance, Board, Night, State
from nights.night_games import get_unreported_games
from nights.tournament_boards import find_latest_starts, match_boards_in_play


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
    - `has_former_members` says whether a board has someone who has since left the Castle or been erased.

    With `around`, it holds only those players, their last opponents, and the boards of either. That is all
    that one phone shows, and it costs the same in a room of any size.
    """

    def __init__(self, night: Night, around: Collection[Player] | None = None) -> None:
        self.night = night
        check_ins = night.attendance.select_related("player")
        if around is None:
            wanted, fetched = None, _fetch_boards(night)
        else:
            wanted, fetched = _fetch_boards_around(night, {player.pk for player in around})
            check_ins = check_ins.filter(player__in=wanted.union(*map(_get_player_ids, fetched)))
        all_boards = [board for board in fetched if board.night_id]
        self._tournament_board_of = {
            each: board for board in fetched if not board.night_id for each in _get_player_ids(board)
        }
        members = check_ins.filter(
            player__memberships__castle=night.castle_id,
            player__memberships__status=Membership.Status.ADMITTED,
        ).annotate(is_junior=F("player__memberships__is_junior"))
        attendance = sorted(members, key=lambda each: (each.player.search_name, each.player_id))
        players = {each.player_id: each.player for each in attendance}
        self.has_former_members = any(not players.keys() >= {*_get_player_ids(each)} for each in all_boards)

        statements = Statement.objects.filter(game__in=pack_ids(board.game_id for board in all_boards))
        # A board ends at its game's first statement. Newest come first, so that the dict keeps the oldest.
        self._first_statement_at: dict[int, datetime] = dict(
            statements.order_by("-at").values_list("game", "at") if all_boards else ()
        )
        boards_of: defaultdict[int, list[Board]] = defaultdict(list)
        for board in all_boards:
            board.night, board.game.castle = night, night.castle
            board.game.recognise(players[each] for each in _get_player_ids(board) if each in players)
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
        until_next_board = [each for each in self._called_off if each.why_called_off != Board.Reason.LEFT]
        unseated = {each for board in until_next_board for each in _get_player_ids(board)}
        self._tournament_start_of = find_latest_starts(night, unseated) if unseated else {}
        self.people = {
            each.player_id: self._build_person(each, each.is_junior, boards_of[each.player_id])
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
                and not self._has_tournament_game_after(board, attendance.player_id)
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

    def _has_tournament_game_after(self, board: Board, player_id: int) -> bool:
        start = self._tournament_start_of.get(player_id)
        return start is not None and start > board.game.played_at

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
        return next((board for board in self.in_play if player.pk in _get_player_ids(board)), None)

    def are_free_after(self, game: Game) -> bool:
        """Return whether both players are still here, and have had no board since this game's."""
        people = [self.people.get(each) for each in (game.first_id, game.second_id)]
        return all(
            each and each.state not in (State.PLAYING, State.LEFT) and each.last_game_id == game.pk
            for each in people
        )

    @cached_property
    def likely_repeats(self) -> set[int]:
        """The ids of the games in play that would be repeats once confirmed."""
        return find_likely_repeats(board.game for board in self.in_play)

    @cached_property
    def version(self) -> str:
        """A digest of what pages show of the room, so that a poll can tell whether anything has changed."""
        people = [person.shown for person in self.people.values()]
        return make_digest(self.night.shown, [board.shown for board in self.boards], people)


def _fetch_boards(night: Night, player_ids: Collection[int] | None = None) -> list[Board]:
    """Return the night's boards, and the tournament boards that are in play: these players', or all."""
    boards = Board.objects.filter(Q(night=night) | match_boards_in_play(night.castle_id, night.day))
    if player_ids is not None:
        boards = boards.filter(Q(game__first__in=player_ids) | Q(game__second__in=player_ids))
    return list(boards.select_related("game"))


def _get_player_ids(board: Board) -> tuple[int, int]:
    return board.game.first_id, board.game.second_id


def _fetch_boards_around(night: Night, player_ids: set[int]) -> tuple[set[int], list[Board]]:
    """Return these ids with those of whom each is playing or has played last, and the boards of them all.

    An opponent's other boards matter only once the game is over, so they are not fetched before.
    """
    boards, last_games = _fetch_boards(night, player_ids), dict[int, Game]()
    for game in (board.game for board in boards if board.night_id):
        if not game.is_called_off or game.status != Status.UNREPORTED:
            last_games |= dict.fromkeys(player_ids & {game.first_id, game.second_id}, game)
    wanted = player_ids | {each for game in last_games.values() for each in (game.first_id, game.second_id)}
    if any(game.status != Status.UNREPORTED for game in last_games.values()):
        boards = _fetch_boards(night, wanted)
    return wanted, boards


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
