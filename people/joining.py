"""What scanning a Castle's poster does: apply, choose starting levels, and check in."""

from collections.abc import Mapping

from django.db import transaction

from accounts.models import Player
from accounts.wards import find_or_create_ward
from castles.disciplines import require_played_at
from castles.membership import ask_to_join
from castles.models import Invitation, Membership
from nights import attendance
from nights.access import list_open_nights
from nights.models import Night, State
from ratings import starting_levels


@transaction.atomic
def join_and_check_in(
    *,
    actor: Player,
    invitation: Invitation,
    player: Player | None = None,
    child: str = "",
    discipline: str | None = None,
    chosen_levels: Mapping[str, str] | None = None,
) -> tuple[Membership, Night | None]:
    """Apply to the Castle if need be, and check in to an open night. Return the membership and the night.

    `player` is the actor by default. With `child`, it is the actor's ward of that name, who is created if
    need be and applies as a junior, as does a ward who is a junior elsewhere. `chosen_levels` are by
    discipline, and are ignored for one that the player has played. An applicant can check in, but sees
    nothing of the Castle until admitted. Permissions and errors are those of `ask_to_join`, `choose_level`
    and `set_attendance`.
    """
    if child:
        player = find_or_create_ward(actor=actor, name=child)
    membership = ask_to_join(actor=actor, invitation=invitation, player=player)
    castle, player = membership.castle, membership.player
    is_child = child or (player != actor and player.memberships.filter(is_junior=True).exists())
    if is_child and membership.status == Membership.Status.ASKED:
        membership.is_junior = True
        membership.save(update_fields=["is_junior"])
    for name, level in (chosen_levels or {}).items():
        if level and not starting_levels.has_played(player, require_played_at(castle, name)):
            starting_levels.choose_level(actor=actor, player=player, discipline=name, level=level)
    nights = list_open_nights(castle)
    night = next((each for each in nights if discipline in (None, each.discipline)), None)
    if night:
        attendance.set_attendance(actor=actor, night=night, player=player, state=State.READY)
    return membership, night
