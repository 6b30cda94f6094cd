"""Calling off boards whose game cannot go on, and `lock_room`, which does so before a change to a night."""

from django.db import transaction

from accounts.models import Player
from castles.notice_kinds import NoticeKind
from castles.notices import notify_player
from games.models import Game, Statement
from nights.locks import lock_open_night
from nights.models import Attendance, Board, Night, State
from nights.room import Room


@transaction.atomic
def call_off_board(board: Board, reason: str = "", absentee: Player | None = None) -> bool:
    """Call a board off, unless its game has a statement already, and return whether that was done.

    Both players go back to waiting and keep their position in the queue. The game is kept, and can still be
    reported. The caller checks permissions.
    """
    game = Game.objects.filter(pk=board.game_id)
    # Lock the game, so that a report cannot arrive between the check and the update.
    list(game.select_for_update(no_key=True).values("pk"))
    if Statement.objects.filter(game=board.game_id).exists():
        return False
    game.update(is_called_off=True)
    board.why_called_off = reason
    board.first_was_absent = absentee == board.game.first if absentee else None
    board.save(update_fields=["why_called_off", "first_was_absent"])
    seated = Attendance.objects.filter(night=board.night_id, player__in=board.game.players)
    seated.filter(state=State.PLAYING).update(state=State.READY)
    return True


def lock_room(night: Night, *players: Player) -> Room:
    """Call `lock_open_night`, call off any stranded boards, and return the room as it is then."""
    lock_open_night(night, *players)
    return call_off_stranded_boards(night)


def lock_room_around(night: Night, player: Player) -> Room:
    """Do as `lock_room` for a change to one player, and read only the part of the room around them."""
    lock_open_night(night, player)
    room = Room(night, around=[player])
    return call_off_stranded_boards(night) if room.stranded else room


def call_off_stranded_boards(night: Night) -> Room:
    """Call off the boards in `Room.stranded`, notify the players still present, and return the new room."""
    room = Room(night)
    present = {person.player for person in room.present}
    for board in room.stranded:
        if call_off_board(board, board.why_called_off, board.absentee) and board.absentee and night.is_open:
            for player in present.intersection(board.game.players):
                notify_player(player, NoticeKind.NIGHT, "opponent_left", castle=night.castle)
    if room.stranded:
        # `call_off_board` set both players to READY, but one of them may be playing at a newer board.
        seated = [player for board in room.in_play for player in board.game.players]
        night.attendance.filter(player__in=seated, state=State.READY).update(state=State.PLAYING)
    return Room(night) if room.stranded else room
