"""Whether someone who is waiting has anyone to play, found out without reading the whole room."""

from django.core.cache import cache
from django.db.models import Q, QuerySet

from core.hashing import make_digest
from games.models import Status
from nights.models import Attendance, Board, Night, State
from nights.pairing_obstacles import get_capped_pairs
from nights.room import Person
from nights.tournament_boards import match_boards_in_play

_LONG_QUEUE = 12
_LONG_QUEUE_SECONDS = 60


def is_in_long_queue(night: Night, person: Person) -> bool:
    """Return whether the person waits with so many others for the next round that one is sure to suit.

    A queue for a round hardly shrinks before the round is paired, so a yes is kept for a minute.
    """
    if night.mode != Night.Mode.ROUNDS:
        return False
    key = make_digest(
        "long queue", night.pk, night.day, night.round, night.juniors_apart and person.is_junior
    )
    if cache.get(key):
        return True
    is_long = _get_waiting(night, person).count() >= _LONG_QUEUE
    cache.set(key, is_long, _LONG_QUEUE_SECONDS)
    return is_long


def find_possible_opponent(night: Night, person: Person) -> int | None:
    """Return the id of someone who is waiting and has no obstacle with this person, without reading the room.

    While there is one, the rest of the room does not matter to this person's page. The choice is random, so
    that the phones of a room do not all watch one player. None also means that the person sits out a round.
    """
    if _sits_out(night, person):
        return None
    excluded = {person.player.pk}.union(*get_capped_pairs(night, [person.player.pk]))
    if person.last_opponent:
        excluded.add(person.last_opponent.pk)
    others = _get_waiting(night, person).exclude(player__in=excluded)
    return others.order_by("?").values_list("player", flat=True).first()


def _sits_out(night: Night, person: Person) -> bool:
    return night.mode == Night.Mode.ROUNDS and night.round > 0 and not has_played_this_round(night, person)


def _get_waiting(night: Night, person: Person) -> QuerySet[Attendance]:
    """Return the check-ins of those who are waiting and, if juniors are kept apart, of the person's group."""
    members = night.castle.memberships.admitted()
    if night.juniors_apart:
        members = members.filter(is_junior=person.is_junior)
    at_night = Q(night=night, game__status=Status.UNREPORTED, game__is_called_off=False)
    in_play = Board.objects.filter(at_night | match_boards_in_play(night.castle_id, night.day))
    # The same states that `Room` counts as waiting once a game is over.
    waits_again = Q() if night.mode == Night.Mode.ROUNDS else Q(player__user=None)
    return night.attendance.filter(
        Q(state__in=[State.READY, State.REMATCH]) | (Q(state=State.PLAYING) & waits_again),
        player__in=members.values("player"),
    ).exclude(Q(player__in=in_play.values("game__first")) | Q(player__in=in_play.values("game__second")))


def has_played_this_round(night: Night, person: Person) -> bool:
    return any(board.round == night.round for board in person.boards)
