"""The row locks that changes to a night take first."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import Player
from castles import change_stamps
from castles.locks import block_merges
from nights.models import Night


def lock_evening(night: Night, *players: Player) -> None:
    """Lock all of the Castle's nights of this day, and reload `night` in place.

    One lock across disciplines keeps a player from being put on two boards at once. Raise ValidationError if
    one of `players` has just been merged or erased.
    """
    block_merges(night.castle, *players)
    evening = Night.objects.filter(castle=night.castle_id, day=night.day).order_by("pk")
    list(evening.select_for_update(no_key=True).values("pk"))
    night.refresh_from_db(from_queryset=Night.objects.select_related("castle"))


def lock_open_night(night: Night, *players: Player, marks_changed: bool = True) -> None:
    """Call `lock_evening`, and raise ValidationError if the night is closed.

    It also updates the Castle's change stamp. A caller that usually changes nothing turns that off with
    `marks_changed`, so that cached pages stay valid.
    """
    lock_evening(night, *players)
    if not night.is_open:
        raise ValidationError(_("This club night is closed."), code="night_closed")
    if marks_changed:
        change_stamps.mark_castle_changed(night.castle_id)
