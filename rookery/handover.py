"""Ways in that span the apps: a newcomer at the door, and a link that hands over a player."""

from collections.abc import Mapping
from datetime import datetime

from django.db import transaction
from django.http import HttpRequest

from accounts.guests import new_guest
from accounts.models import ApiToken, Player, User
from accounts.sessions import SIGNED_IN_AT
from castles import links
from castles.access import require_played_at
from castles.membership import ask_to_join
from castles.models import AccessLink, Invitation, Membership
from nights import attending
from nights.access import nights_open_at
from nights.models import Night, State
from people.claims import redeem_link
from ratings import levels


@transaction.atomic
def come_in(
    *,
    actor: Player,
    invitation: Invitation,
    player: Player | None = None,
    discipline: str | None = None,
    chosen_levels: Mapping[str, str] | None = None,
) -> tuple[Membership, Night | None]:
    """Ask to join if need be, and check in if a night is open. Nothing is open to them until admitted."""
    membership = ask_to_join(actor=actor, invitation=invitation, player=player)
    castle, player = membership.castle, membership.player
    for name, level in (chosen_levels or {}).items():
        if level and not levels.has_played(player, require_played_at(castle, name)):
            levels.choose_level(actor=actor, player=player, discipline=name, level=level)
    nights = nights_open_at(castle)
    night = next((each for each in nights if discipline in (None, each.discipline)), None)
    if night:
        attending.set_state(actor=actor, night=night, player=player, state=State.READY)
    return membership, night


@transaction.atomic
def redeem(*, secret: str, user: User | None, name: str = "") -> User:
    """`name` makes a guest's account for a guardian who has none."""
    kind = links.link_with(secret).kind
    if kind == AccessLink.Kind.GUARDIAN and user is None and name:
        user = new_guest(name)
    return redeem_link(secret=secret, user=user)


def signed_in_at(request: HttpRequest) -> datetime | None:
    """When this device got in, where that could have been through a recovery link."""
    token = getattr(request, "auth", None)
    if isinstance(token, ApiToken):
        return token.created_at
    noted = request.session.get(SIGNED_IN_AT)
    return datetime.fromisoformat(noted) if noted else None
