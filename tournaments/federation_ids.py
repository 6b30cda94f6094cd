"""Players' ids at federations. Only the player, their guardian and their organizers see or change them."""

import re
from collections.abc import Mapping

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import Player
from castles.access import get_castles_with_authority, get_player
from castles.audit_log import Action, log_in_player_castles
from castles.locks import lock_player
from tournaments.models import FederationId, Section

Federation = FederationId.Federation

_FREE_FORM = (
    r"[A-Z0-9][A-Z0-9./-]{0,19}",
    gettext_lazy("An id has up to 20 letters and digits. It can also have dots, slashes and hyphens."),
)
# Each federation's pattern, and the sentence that describes it.
ID_FORMS = {
    Federation.FIDE: (r"[1-9][0-9]{0,10}", gettext_lazy("A FIDE id is a number of up to 11 digits.")),
    Federation.NATIONAL: _FREE_FORM,
    Federation.EGD: (r"[0-9]{8}", gettext_lazy("An EGD id, or PIN, has 8 digits.")),
    Federation.FESA: _FREE_FORM,
}


def may_see_ids(viewer: Player, player: Player) -> bool:
    """Return whether the viewer may see the player's ids. Whoever may see them may change them."""
    return viewer.acts_for(player) or get_castles_with_authority(viewer, player).exists()


def get_id_holder(viewer: Player, player_id: int) -> Player:
    """Return a player whom the viewer knows of, or raise PermissionDenied unless `may_see_ids`."""
    player = get_player(viewer, player_id)
    _require_may_see_ids(viewer, player)
    return player


def get_player_ids(player: Player) -> dict[str, str]:
    """Return the player's id at every federation. It is empty where they have none."""
    return dict.fromkeys(Federation.values, "") | dict(
        player.federation_ids.values_list("federation", "number")
    )


def get_entrants_ids(section: Section, federation: Federation) -> dict[int, str]:
    """Return the ids that the section's entrants have at one federation, by entrant."""
    ids = FederationId.objects.filter(federation=federation, player__entries__section=section)
    return dict(ids.values_list("player__entries", "number"))


@transaction.atomic
def set_federation_ids(*, actor: Player, player: Player, numbers: Mapping[str, str]) -> None:
    """Set the player's ids at the federations in `numbers`. An empty one is removed.

    Raise PermissionDenied unless `may_see_ids`, and ValidationError for an id that is badly formed.
    """
    lock_player(player)
    _require_may_see_ids(actor, player)
    old = get_player_ids(player)
    # An id that a file gave can have any form, and is no reason to refuse a change to another.
    changes = {name: clean_id(name, typed) for name, typed in numbers.items() if typed != old.get(name)}
    for federation, number in changes.items():
        player.federation_ids.filter(federation=federation).delete()
        if number:
            player.federation_ids.create(federation=federation, number=number)
    if changes and not actor.acts_for(player):
        log_in_player_castles(player, actor, Action.IDS_CHANGED, player)


def clean_id(federation: str, typed: str) -> str:
    """Return an id in capitals and without spaces, or "" for none. Raise ValidationError for a bad one."""
    if federation not in Federation.values:
        raise ValidationError(_("That is not something to choose."), code="bad_federation")
    number = "".join(typed.split()).upper()
    pattern, sentence = ID_FORMS[Federation(federation)]
    if number and not re.fullmatch(pattern, number):
        raise ValidationError(sentence, code="bad_federation_id")
    return number


def _require_may_see_ids(actor: Player, player: Player) -> None:
    if not may_see_ids(actor, player):
        raise PermissionDenied(_("Federation ids are for the player, their guardian and their organizers."))
