from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from accounts.models import Player, pick_stricter_privacy
from accounts.names import clean_name
from accounts.recovery import require_not_newly_recovered


def update_profile(
    *,
    actor: Player,
    player: Player,
    name: str | None = None,
    privacy: str | None = None,
    wants_mail: bool | None = None,
    handicaps_from_rating: bool | None = None,
) -> None:
    if not actor.acts_for(player):
        raise PermissionDenied(_("Only the player or their guardian can change this."))
    if privacy and pick_stricter_privacy(privacy, player.privacy) != privacy:
        _require_settled_access(actor, player)
    if name is not None:
        player.name = clean_name(name)
    if privacy is not None:
        player.privacy = privacy
    if wants_mail is not None:
        player.wants_mail = wants_mail
    if handicaps_from_rating is not None:
        if handicaps_from_rating and not player.handicaps_from_rating:
            _require_settled_access(actor, player)
        player.handicaps_from_rating = handicaps_from_rating
    player.save(update_fields=["name", "search_name", "privacy", "wants_mail", "handicaps_from_rating"])


def _require_settled_access(actor: Player, player: Player) -> None:
    """A new phone, or a new guardian, that an organizer let in may yet be turned out again."""
    require_not_newly_recovered(actor)
    require_not_newly_recovered(player)
