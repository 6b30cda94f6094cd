"""Which two players cannot be merged, because they are two people."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import Player
from games.models import PLAYED, Game
from tournaments.merged_entries import list_spare_entrants


def require_one_person(kept: Player, duplicate: Player) -> None:
    """Raise ValidationError if the two are the same row, have played each other, or were in one section.

    A void game between them, or a pairing with no result, does not count.
    """
    if kept == duplicate:
        raise ValidationError(_("Choose two different players."), code="same_player")
    if Game.objects.between(kept, duplicate).filter(status__in=PLAYED).exists():
        raise ValidationError(
            _("These two have played each other, so they are two people."), code="played_each_other"
        )
    list_spare_entrants(kept, duplicate)
