"""The row locks that changes to a night take first."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import Player
from castles import change_stamps
from castles.locks import block_merges
from nights.models import Night


def lock_evening(night: Night, *players: Player) -> None:
    """Lock all of the Castle's nights of this day, and reload `night` in place.

    One lock across disciplines keeps a player from being put on two boards at once. The change is announced
    to `players` or, if none is given, to everyone. Raise ValidationError if one of `players` has just been
    merged or erased.
    """
    block_merges(night.castle, *players)
    evening = Night.objects.filter(castle=night.castle_id, day=night.day).order_by("pk")
    list(evening.select_for_update(no_key=True).values("pk"))
    night.refresh_from_db(from_queryset=Night.objects.select_related("castle"))
    change_stamps.announce_change(night.castle_id, [player.pk for player in players])


def lock_open_night(night: Night, *players: Player) -> None:
    """Call `lock_evening`, and raise ValidationError if the night is closed."""
    lock_evening(night, *players)
    if not night.is_open:
        raise ValidationError(_("This club night is closed."), code="night_closed")
