"""Coming, going and taking a break. Players do it for themselves and their wards, organizers for anyone."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import get_current_memberships, require_organizer
from castles.notice_texts import NoticeKind
from castles.notices import notify_player
from nights import call_offs, pairing
from nights.models import Board, Night, State
from nights.room import Room

CHOSEN_STATES = [choice for choice in State.choices if choice[0] not in (State.PLAYING, State.FINISHED)]


@transaction.atomic
def set_attendance(*, actor: Player, night: Night, player: Player, state: str) -> None:
    """READY also checks in. An applicant may, and is in the room from the moment that they are admitted.

    At a board, BREAK starts after the game, READY cancels that, and LEFT calls the board off.
    It refuses someone who is at a board of another night of the same evening.
    """
    room = _lock_for(actor, night, player)
    if state not in dict(CHOSEN_STATES):
        raise ValidationError(_("That is not something to choose."), code="bad_state")
    if not get_current_memberships(night.castle).filter(player=player).exists():
        raise ValidationError(_("%(name)s is not a member.") % {"name": player}, code="not_a_member")
    if state != State.LEFT:
        _leave_other_nights(night, player)
    person = room.people.get(player.pk)
    # A second tap must not cost anyone their place in the queue.
    keeps_place = person and person.is_waiting and state in (State.READY, State.REMATCH)
    if room.board_of(player) and state in (State.READY, State.REMATCH):
        state = State.PLAYING
    since = person.since if person and keeps_place else timezone.now()
    night.attendance.update_or_create(player=player, defaults={"state": state, "since": since})
    if state == State.LEFT and room.board_of(player):
        call_offs.call_off_stranded_boards(night)
    if state == State.REMATCH:
        pairing.pair_automatically(night)


@transaction.atomic
def report_absent_opponent(*, actor: Player, night: Night, player: Player, game_id: int) -> None:
    """Call off the player's board, and tell both. The opponent is on a break until they say otherwise."""
    board = require_board_in_play(_lock_for(actor, night, player), player, game_id)
    absentee = board.game.opponent_of(player)
    if not call_offs.call_off_board(board, Board.Reason.NOT_AT_BOARD, absentee):
        raise _board_is_over()
    night.attendance.filter(player=absentee).update(state=State.BREAK)
    for each in board.game.players:
        notify_player(each, NoticeKind.NIGHT, "not_at_board", apart_from=actor, castle=night.castle)


def require_board_in_play(room: Room, player: Player, game_id: int) -> Board:
    """Return the player's board, or refuse if it is no longer that of this game."""
    board = room.board_of(player)
    if board is None or board.game_id != game_id:
        raise _board_is_over()
    return board


def require_may_move(actor: Player, night: Night, player: Player) -> None:
    if not actor.acts_for(player):
        require_organizer(actor, night.castle)


def _board_is_over() -> ValidationError:
    return ValidationError(_("That game has a result already, or was called off."), code="not_at_a_board")


def _leave_other_nights(night: Night, player: Player) -> None:
    """Two disciplines may be played on one evening, but not by one person at once."""
    elsewhere = player.attendance.filter(night__castle=night.castle, night__day=night.day)
    for attendance in (
        elsewhere.exclude(night=night).exclude(state=State.LEFT).select_related("night__castle")
    ):
        other = attendance.night
        if other.is_open and (board := Room(other).board_of(player)):
            message = _("%(name)s is at board %(number)d (%(game)s). That game needs its result first.")
            names = {"name": player, "number": board.number, "game": other.get_discipline_display()}
            raise ValidationError(message % names, code="at_another_board")
        attendance.state = State.LEFT
        attendance.save(update_fields=["state"])
        # A closed night can be opened again, with its boards.
        call_offs.call_off_stranded_boards(other)


def _lock_for(actor: Player, night: Night, player: Player) -> Room:
    require_may_move(actor, night, player)
    return call_offs.lock_room(night, player)
