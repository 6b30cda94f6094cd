from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import Player
from castles import change_stamps
from castles.locks import block_merges
from nights.models import Night


def lock_evening(night: Night, *players: Player) -> None:
    """One change at a time to all of a Castle's nights of one day, so that nobody is put on two boards.

    It reads the night again, and refuses if one of `players` has just been merged or erased.
    """
    block_merges(night.castle, *players)
    evening = Night.objects.filter(castle=night.castle_id, day=night.day).order_by("pk")
    list(evening.select_for_update(no_key=True).values("pk"))
    night.refresh_from_db(from_queryset=Night.objects.select_related("castle"))


def lock_open_night(night: Night, *players: Player, is_news: bool = True) -> None:
    """`lock_evening`, for a change that a closed night refuses."""
    lock_evening(night, *players)
    if not night.is_open:
        raise ValidationError(_("This club night is closed."), code="night_closed")
    if is_news:
        change_stamps.mark_castle_changed(night.castle_id)
