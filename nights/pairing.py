"""Putting players on boards: by rounds, continuously or by hand.

The matching is the slow part, so `nights.pair_selection` works it out before any lock is taken. The
functions here then lock the room, check that the draw still holds, and store it with `nights.boards`.
"""

from collections.abc import Callable
from itertools import chain, combinations

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import require_organizer
from castles.notice_kinds import NoticeKind
from castles.notices import notify_player
from nights.boards import create_boards
from nights.call_offs import call_off_board, lock_room
from nights.models import Board, Night, State
from nights.pair_selection import GATHER_FOR, Draw, make_draw
from nights.pairing_obstacles import Meetings, get_kept_apart_pairs, make_pair
from nights.rematches import find_rematches, pair_rematches
from nights.room import Room


def draw_waiting(*, actor: Player, night: Night) -> Draw:
    """Return a draw for `pair_waiting`. Raise PermissionDenied unless the actor is an organizer."""
    require_organizer(actor, night.castle)
    return make_draw(Room(night), by_organizer=True)


def pair_waiting(
    *, actor: Player, night: Night, draw: Draw | None = None, check: Callable[[Room], object] | None = None
) -> list[Board]:
    """Pair those who are waiting, and return the new boards.

    By rounds, this starts the next round or adds late arrivals to the current one; see
    `Room.starts_new_round`. A caller that is in a transaction passes a `draw` that it got from `draw_waiting`
    beforehand. `check` is called with the locked room, and may raise to stop the pairing.

    Raise PermissionDenied unless the actor is an organizer, and ValidationError if the night is closed or no
    pair can be made.
    """
    draw = draw or draw_waiting(actor=actor, night=night)
    with transaction.atomic():
        require_organizer(actor, night.castle)
        room = lock_room(night)
        if check:
            check(room)
        if not (draw.pairs and draw.holds_in(room)):
            # This one is made under the lock, so it is certain to hold.
            draw = make_draw(room, by_organizer=True)
        if not draw.pairs:
            raise _make_no_pairs_error(room)
        if night.mode == Night.Mode.ROUNDS and room.starts_new_round:
            night.round += 1
            night.save(update_fields=["round"])
            night.attendance.filter(player__in=draw.left_over).update(sat_out=F("sat_out") + 1)
        return create_boards(night, draw.pairs)


def pair_automatically(night: Night) -> None:
    """Pair rematches and, in continuous mode, those who are waiting, once one has waited for `GATHER_FOR`.

    It locks only when there is something to store, because a periodic task calls it. No permission is needed.
    Raise ValidationError if it finds the night closed when it locks.
    """
    room = Room(night)
    if room.stranded or find_rematches(room):
        with transaction.atomic():
            pair_rematches(lock_room(night))
        room = Room(night)
    is_due = any(timezone.now() - each.since >= GATHER_FOR for each in room.waiting)
    if night.mode != Night.Mode.CONTINUOUS or len(room.waiting) < 2 or not is_due:
        return
    draw = make_draw(room, by_organizer=False)
    if draw.pairs:
        with transaction.atomic():
            room = lock_room(night, *chain(*draw.pairs))
            # A draw that no longer holds is dropped. The task makes another within seconds.
            if night.mode == Night.Mode.CONTINUOUS and draw.holds_in(room):
                create_boards(night, draw.pairs)


@transaction.atomic
def pair_by_hand(*, actor: Player, night: Night, first: Player, second: Player) -> None:
    """Put these two on a board. Their current boards are called off, and those opponents wait again.

    Raise PermissionDenied unless the actor is an organizer. Raise ValidationError if the night is closed, or
    the two are the same, not both checked in, or kept apart.
    """
    room = _lock_room_to_rearrange(actor, night, first, second)
    _rearrange(actor, room, [first, second], [(first, second)], [])


@transaction.atomic
def swap_players(*, actor: Player, night: Night, first: Player, second: Player) -> None:
    """Exchange two players, each at a board or waiting. If they share a board, they change colours.

    Permissions and errors are those of `pair_by_hand`. It also raises ValidationError if neither is at a
    board.
    """
    room = _lock_room_to_rearrange(actor, night, first, second)
    boards = list(dict.fromkeys(filter(None, map(room.board_of, (first, second)))))
    if not boards:
        raise ValidationError(_("Neither of them is at a board."), code="nothing_to_swap")
    swapped = {first: second, second: first}
    seated = [board.game.players for board in boards]
    pairs = [(swapped.get(one, one), swapped.get(other, other)) for one, other in seated]
    _rearrange(actor, room, [first, second], pairs, [board.number for board in boards])


def is_pairing_stuck(room: Room) -> bool:
    """Return whether two or more are waiting, and the matching would never pair any two of them."""
    if len(room.waiting) < 2:
        return False
    meetings = Meetings(room.night, [person.player.pk for person in room.waiting])
    kept_apart = get_kept_apart_pairs(room.night)
    return all(
        make_pair(one, other) in kept_apart or meetings.obstacle_between(one, other)
        for one, other in combinations(room.waiting, 2)
    )


def _make_no_pairs_error(room: Room) -> ValidationError:
    if len(room.waiting) < 2:
        return ValidationError(_("Fewer than two are waiting."), code="no_pairs")
    message = _(
        "No two of those waiting can be paired: they just met, have had their three games in 12 hours, "
        "or are kept apart. Pair them by hand."
    )
    return ValidationError(message, code="no_pairs")


def _lock_room_to_rearrange(actor: Player, night: Night, first: Player, second: Player) -> Room:
    require_organizer(actor, night.castle)
    room = lock_room(night, first, second)
    if first == second:
        raise ValidationError(_("Choose two different players."), code="same_player")
    for player in {first, second} - {person.player for person in room.present}:
        raise ValidationError(_("%(name)s is not checked in.") % {"name": player}, code="not_here")
    return room


def _rearrange(
    actor: Player, room: Room, moved: list[Player], pairs: list[tuple[Player, Player]], numbers: list[int]
) -> None:
    """Call off the boards of the `moved` players and create boards for `pairs`, with `numbers` if given.

    Whoever is left without a board is told.
    """
    kept_apart = get_kept_apart_pairs(room.night)
    for first, second in pairs:
        if frozenset((first.pk, second.pk)) in kept_apart:
            message = _("%(first)s and %(second)s are kept apart.") % {"first": first, "second": second}
            raise ValidationError(message, code="kept_apart")
    for board in set(filter(None, map(room.board_of, moved))):
        if call_off_board(board, Board.Reason.REARRANGED):
            for player in set(board.game.players).difference(*pairs):
                notify_player(
                    player, NoticeKind.NIGHT, "rearranged", apart_from=actor, castle=room.night.castle
                )
    create_boards(room.night, pairs, numbers)
    # Being moved to another board does not cancel "Break after this".
    breaking_after_game = [person.player for person in room.present if person.breaks_after_game]
    room.night.attendance.filter(player__in=breaking_after_game).update(state=State.BREAK)
