"""What a section's pages offer the viewer and each of their wards: their entry, or to enter."""

from typing import NamedTuple

from accounts.models import Player
from castles.access import list_family_memberships
from castles.models import Membership
from tournaments.models import Entrant, Section
from tournaments.standings_cache import Table


class OwnEntry(NamedTuple):
    player: Player
    # None if they have not entered, and may.
    entrant_id: int | None = None
    has_withdrawn: bool = False
    place: int | None = None


def list_own_entries(viewer: Player, section: Section, table: Table) -> list[OwnEntry]:
    """Return the viewer and then their wards, leaving out those who are not entered and cannot enter."""
    tournament = section.tournament
    memberships = [
        each
        for each in list_family_memberships(viewer)
        if each.castle_id == tournament.castle_id and each.status == Membership.Status.ADMITTED
    ]
    entrants = Entrant.objects.filter(
        section__tournament=tournament, player__in=[each.player_id for each in memberships]
    )
    here = {each.player_id: each for each in entrants if each.section_id == section.pk}
    playing = {each.player_id for each in entrants if not each.has_withdrawn}
    has_room = (
        not table.is_finished if section.is_any_order else table.published_rounds < table.snapshot.rounds
    )
    is_open = has_room and tournament.takes_entries and not tournament.castle.is_closed
    own = []
    for membership in sorted(memberships, key=lambda each: each.player != viewer):
        player = membership.player
        if entrant := here.get(player.pk):
            own.append(
                OwnEntry(player, entrant.pk, entrant.has_withdrawn, table.places_by_player.get(player.pk))
            )
        elif is_open and player.pk not in playing and (membership.is_junior or not section.juniors_only):
            own.append(OwnEntry(player))
    return own
