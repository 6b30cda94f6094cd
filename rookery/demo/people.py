from collections.abc import Iterable
from datetime import timedelta

from django.utils import timezone

from accounts.models import Player, User
from accounts.names import normalize_for_search
from castles.founding import found_castle
from castles.membership import admit_member, ask_to_join
from castles.models import Castle
from nights.attendance import set_attendance
from nights.models import Night, State
from nights.pairing import pair_waiting
from nights.tv_links import make_screen

WEEKS = 20
# The chess club's Keizer season has run for this long, after its WEEKS of casual games.
KEIZER_WEEKS = 4


def with_login(name: str) -> Player:
    # It is no password's hash, so nobody can type it, yet the account does not pass for a guest's.
    user = User.objects.create(username=normalize_for_search(name).split()[0], password="none")
    return Player.objects.create(name=name, user=user)


def old_castle(name: str, disciplines: list[str], members: list[Player]) -> Castle:
    """Run by the first member. They all joined before the season began."""
    castle = found_castle(
        actor=members[0],
        name=f"The {name}",
        slug=normalize_for_search(name).replace(" ", "-"),
        disciplines=disciplines,
    )
    for player in members:
        admit_member(
            actor=members[0], membership=ask_to_join(actor=player, invitation=castle.invitations.get())
        )
    castle.memberships.update(joined_at=timezone.now() - timedelta(weeks=WEEKS + KEIZER_WEEKS + 2))
    return castle


def first_round(organizer: Player, night: Night, players: Iterable[Player]) -> None:
    make_screen(actor=organizer, castle=night.castle)
    for player in players:
        set_attendance(actor=organizer, night=night, player=player, state=State.READY)
    pair_waiting(actor=organizer, night=night)
