"""Fetching the nights that a viewer may see or run."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from accounts.models import Player
from castles.access import get_family_castle_ids, get_family_ids, list_family_memberships, require_organizer
from castles.models import Castle, Membership
from nights.models import Night, Screen


def get_open_nights() -> QuerySet[Night]:
    """Return the nights that are not marked closed.

    One whose day has ended is among them until `advance_open_nights` next runs, so check `Night.is_open` too.
    """
    return Night.objects.filter(closed_at=None).select_related("castle")


def list_open_nights(castle: Castle) -> list[Night]:
    return [night for night in get_open_nights().filter(castle=castle).order_by("pk") if night.is_open]


def get_known_nights(viewer: Player) -> QuerySet[Night]:
    """Return the nights of the Castles that the viewer or one of their wards belongs to."""
    return Night.objects.filter(castle__in=get_family_castle_ids(viewer)).select_related("castle")


def get_night(viewer: Player, night_id: int) -> Night:
    return get_object_or_404(get_known_nights(viewer), pk=night_id)


def get_night_as_organizer(viewer: Player, night_id: int) -> Night:
    night = get_night(viewer, night_id)
    require_organizer(viewer, night.castle)
    return night


def get_night_as_applicant(viewer: Player, night_id: int) -> Night:
    """Return a night of a Castle that the viewer or a ward has ever asked to join, or raise Http404."""
    asked = Membership.objects.filter(player__in=get_family_ids(viewer)).values("castle")
    return get_object_or_404(Night.objects.filter(castle__in=asked).select_related("castle"), pk=night_id)


def list_own_players(viewer: Player, night: Night, status: str = Membership.Status.ADMITTED) -> list[Player]:
    """Return the viewer and then their wards, as far as their membership of the Castle has this status."""
    memberships = (each for each in list_family_memberships(viewer) if each.castle_id == night.castle_id)
    return sorted(
        (each.player for each in memberships if each.status == status), key=lambda each: each != viewer
    )


def get_screen(code: str) -> Screen:
    return get_object_or_404(Screen.objects.select_related("castle"), code=code.upper())
