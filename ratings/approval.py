"""Who approves a change to a player's level or rank."""

from enum import Enum, auto

from accounts.models import Player
from castles.access import castles_of, castles_over, has_approver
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


def approval_for(actor: Player | None, player: Player, discipline: str) -> Approval:
    """Return who would approve a change that `actor` asks for. An organizer's word serves for no login."""
    if not player.has_voice:
        return Approval.NOT_NEEDED
    if has_approver(player, [each.pk for each in castles_of(player) if discipline in each.disciplines]):
        return Approval.BY_AN_ORGANIZER
    return Approval.OWN if actor and castles_over(actor, player).exists() else Approval.NOBODY


def deciding_castle(organizer: Player, player: Player, discipline: str) -> Castle | None:
    """Return the Castle whose log gets the decision: if possible, one that plays the discipline."""
    castles = castles_over(organizer, player)
    return min(castles, key=lambda castle: discipline not in castle.disciplines, default=None)
