"""Who approves a change to a player's starting level, or a rank reset."""

from enum import Enum, auto

from accounts.models import Player
from castles.access import get_castles, get_castles_with_authority, has_approver
from castles.models import Castle


class Approval(Enum):
    """The approval that a change needs."""

    NOT_NEEDED = auto()
    BY_AN_ORGANIZER = auto()
    # The player or their guardian is an organizer and there is no other to ask, so they approve it.
    OWN = auto()
    # Nobody can approve it yet. It waits until one of the player's Castles has an organizer who can.
    NOBODY = auto()

    @property
    def waits(self) -> bool:
        """Whether the change is stored as a `LevelRequest` instead of applying at once."""
        return self in (Approval.BY_AN_ORGANIZER, Approval.NOBODY)


def decide_approval(actor: Player | None, player: Player, discipline: str) -> Approval:
    """Return the approval needed for a change that `actor` asks for.

    A player without a voice needs none, because only an organizer can ask on their behalf.
    """
    if not player.has_voice:
        return Approval.NOT_NEEDED
    if has_approver(player, [each.pk for each in get_castles(player) if discipline in each.disciplines]):
        return Approval.BY_AN_ORGANIZER
    return Approval.OWN if actor and get_castles_with_authority(actor, player).exists() else Approval.NOBODY


def find_deciding_castle(organizer: Player, player: Player, discipline: str) -> Castle | None:
    """Return the Castle whose audit log records the decision, preferring one that plays the discipline."""
    castles = get_castles_with_authority(organizer, player)
    return min(castles, key=lambda castle: discipline not in castle.disciplines, default=None)
