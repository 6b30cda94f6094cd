"""The periodic task that keeps open nights moving."""

from contextlib import suppress

from celery import shared_task
from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef

from castles.models import Membership
from nights.access import get_open_nights
from nights.models import Board, Night
from nights.open_and_close import close_forgotten_night
from nights.pairing import pair_automatically


@shared_task
def advance_open_nights() -> None:
    """Close the nights whose day has ended, pair the continuous ones, and call off former members' boards."""
    with_former_members = _find_nights_with_former_members()
    for night in get_open_nights():
        if not night.is_open:
            close_forgotten_night(night)
        elif night.mode == Night.Mode.CONTINUOUS or night.pk in with_former_members:
            # An organizer may close it at this very moment.
            with suppress(ValidationError):
                pair_automatically(night)


def _find_nights_with_former_members() -> set[int]:
    """Return the ids of the open nights where someone at a board is no longer a member.

    `castles` cannot import `nights`, so ending a membership cannot call the board off itself.
    """
    members = Membership.objects.admitted().filter(castle=OuterRef("night__castle"))
    first_is_in, second_is_in = (
        Exists(members.filter(player=OuterRef(side))) for side in ("game__first", "game__second")
    )
    in_play = Board.objects.filter(night__in=get_open_nights(), game__is_called_off=False, game__record=None)
    return set(in_play.filter(~first_is_in | ~second_is_in).values_list("night", flat=True))
