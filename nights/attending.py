"""Coming, going and taking a break. Players do it for themselves and their wards, organizers for anyone."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import current_memberships, require_organizer
from nights import pairing
from nights.access import lock_open
from nights.models import Night, State
from nights.room import Room

CHOSEN_STATES = [choice for choice in State.choices if choice[0] not in (State.PLAYING, State.FINISHED)]


@transaction.atomic
def set_state(*, actor: Player, night: Night, player: Player, state: str) -> None:
    """READY also checks in. An applicant may, and is in the room from the moment that they are admitted."""
    _lock_for(actor, night, player)
    if state not in dict(CHOSEN_STATES):
        raise ValidationError(_("That is not something to choose."), code="bad_state")
    if not current_memberships(night.castle).filter(player=player).exists():
        raise ValidationError(_("%(name)s is not a member.") % {"name": player}, code="not_a_member")
    room = Room(night)
    person = room.people.get(player.pk)
    # A second tap must not cost anyone their place in the queue.
    keeps_place = person and person.is_waiting and state in (State.READY, State.REMATCH)
    if room.board_of(player) and state in (State.READY, State.REMATCH):
        state = State.PLAYING
    since = person.since if person and keeps_place else timezone.now()
    night.attendance.update_or_create(player=player, defaults={"state": state, "since": since})
    if state == State.READY:
        # Two disciplines may be played on one evening, but not by one person at once.
        elsewhere = player.attendance.filter(night__castle=night.castle, night__day=night.day).exclude(
            night=night
        )
        elsewhere.update(state=State.LEFT)
    if state == State.REMATCH:
        pairing.pair_by_itself(night)


@transaction.atomic
def opponent_not_here(*, actor: Player, night: Night, player: Player, game_id: int) -> None:
    """The pairing is off. The opponent is on a break until they say otherwise."""
    _lock_for(actor, night, player)
    board = Room(night).board_of(player)
    if board is None or board.game_id != game_id:
        raise ValidationError(_("That game has a result already, or was called off."), code="not_at_a_board")
    pairing.cancel(board)
    absent = night.attendance.filter(player=board.game.opponent_of(player))
    absent.exclude(state=State.LEFT).update(state=State.BREAK)


def _lock_for(actor: Player, night: Night, player: Player) -> None:
    if not actor.acts_for(player):
        require_organizer(actor, night.castle)
    lock_open(night)
