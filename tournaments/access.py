"""Fetching the tournaments that a viewer may see, and who may run one."""

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import Player
from castles.access import get_family_castle_ids, is_member, is_organizer
from games.permissions import is_arbiter
from tournaments.models import Entrant, Pairing, Round, Section, Tournament

OWN_GAME_REFUSAL = gettext_lazy(
    "Nobody decides their own game. Another organizer can, or an arbiter named in the settings."
)


def get_known_tournaments(viewer: Player) -> QuerySet[Tournament]:
    """Return the tournaments of the Castles that the viewer or one of their wards belongs to."""
    return Tournament.objects.filter(castle__in=get_family_castle_ids(viewer)).select_related("castle")


def get_tournament(viewer: Player, tournament_id: int) -> Tournament:
    return get_object_or_404(get_known_tournaments(viewer), pk=tournament_id)


def get_known_sections(viewer: Player) -> QuerySet[Section]:
    known = get_known_tournaments(viewer)
    return Section.objects.filter(tournament__in=known).select_related("tournament__castle")


def get_section(viewer: Player, section_id: int) -> Section:
    return get_object_or_404(get_known_sections(viewer), pk=section_id)


def get_section_as_arbiter(viewer: Player, section_id: int) -> Section:
    section = get_section(viewer, section_id)
    require_may_run(viewer, section.tournament)
    return section


def get_round(viewer: Player, section_id: int, number: int) -> Round:
    """Return a round in any state. Its pairings are for `may_run` alone until it is published."""
    return get_object_or_404(get_section(viewer, section_id).rounds, number=min(number, 1000))


def get_entrant(viewer: Player, entrant_id: int) -> Entrant:
    entrants = Entrant.objects.filter(section__in=get_known_sections(viewer))
    return get_object_or_404(entrants.select_related("player", "section__tournament__castle"), pk=entrant_id)


def get_pairing(viewer: Player, pairing_id: int) -> Pairing:
    """Return a board of a published round."""
    pairings = Pairing.objects.published().filter(round__section__in=get_known_sections(viewer))
    related = "round__section__tournament__castle", "first__player", "second__player"
    return get_object_or_404(pairings.select_related(*related), pk=pairing_id)


def may_run(person: Player, tournament: Tournament) -> bool:
    """Return whether the person is an organizer of the Castle, or a member who is one of its arbiters."""
    if is_organizer(person, tournament.castle):
        return True
    return is_arbiter(person, tournament.panel_id) and is_member(person, tournament.castle)


def require_may_run(actor: Player | None, tournament: Tournament) -> None:
    """Raise PermissionDenied unless `may_run`. An actor of None is the host, on the command line."""
    if actor and not may_run(actor, tournament):
        raise PermissionDenied(_("Only an organizer, or an arbiter of this tournament, can do that."))
