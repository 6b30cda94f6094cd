"""Who approves a change to a player's level or rank."""

from enum import Enum, auto

from accounts.models import Player
from castles.access import get_castles, get_castles_with_authority, has_approver
from castles.models import Castle


class Approval(Enum):
    NOT_NEEDED = auto()
    BY_AN_ORGANIZER = auto()
    # The player or their guardian is an organizer, and there is no other to ask.
    OWN = auto()
    # It waits until the player is in a Castle that has someone to ask.
    NOBODY = auto()

    @property
    def waits(self) -> bool:
        return self in (Approval.BY_AN_ORGANIZER, Approval.NOBODY)


def decide_approval(actor: Player | None, player: Player, discipline: str) -> Approval:
    """Return who would approve a change that `actor` asks for. An organizer's word serves for no login."""
    if not player.has_voice:
        return Approval.NOT_NEEDED
    if has_approver(player, [each.pk for each in get_castles(player) if discipline in each.disciplines]):
        return Approval.BY_AN_ORGANIZER
    return Approval.OWN if actor and get_castles_with_authority(actor, player).exists() else Approval.NOBODY


def find_deciding_castle(organizer: Player, player: Player, discipline: str) -> Castle | None:
    """Return the Castle whose log gets the decision: if possible, one that plays the discipline."""
    castles = get_castles_with_authority(organizer, player)
    return min(castles, key=lambda castle: discipline not in castle.disciplines, default=None)
