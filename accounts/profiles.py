from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from accounts.models import Player
from accounts.names import clean_name


def update_profile(
    *, actor: Player, player: Player, name: str | None = None, privacy: str | None = None
) -> None:
    if not actor.acts_for(player):
        raise PermissionDenied(_("Only the player or their guardian can change this."))
    if name is not None:
        player.name = clean_name(name)
    if privacy is not None:
        player.privacy = privacy
    player.save(update_fields=["name", "search_name", "privacy"])
