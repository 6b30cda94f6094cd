from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts.models import Player
from castles import news
from castles.access import family_castle_ids, family_ids, family_places, require_organizer
from castles.locks import keep_players
from castles.models import Castle, Membership
from nights.models import Night, Screen


def open_nights() -> QuerySet[Night]:
    """One whose day has just ended is among them until the next sweep."""
    return Night.objects.filter(closed_at=None).select_related("castle")


def nights_open_at(castle: Castle) -> list[Night]:
    return [night for night in open_nights().filter(castle=castle).order_by("pk") if night.is_open]


def nights_known_to(viewer: Player) -> QuerySet[Night]:
    """Those of the Castles that they, or a player they look after, belong to."""
    return Night.objects.filter(castle__in=family_castle_ids(viewer)).select_related("castle")


def night_for(viewer: Player, night_id: int) -> Night:
    return get_object_or_404(nights_known_to(viewer), pk=night_id)


def night_for_organizer(viewer: Player, night_id: int) -> Night:
    night = night_for(viewer, night_id)
    require_organizer(viewer, night.castle)
    return night


def night_at_the_door(viewer: Player, night_id: int) -> Night:
    """A night of a Castle that the viewer, or a player they look after, has ever asked to join."""
    asked = Membership.objects.filter(player__in=family_ids(viewer)).values("castle")
    return get_object_or_404(Night.objects.filter(castle__in=asked).select_related("castle"), pk=night_id)


def own_players(viewer: Player, night: Night, status: str = Membership.Status.ADMITTED) -> list[Player]:
    """The viewer first, and then those they look after, as far as they belong to the night's Castle."""
    places = (each for each in family_places(viewer) if each.castle_id == night.castle_id)
    return sorted((each.player for each in places if each.status == status), key=lambda each: each != viewer)


def screen_with(code: str) -> Screen:
    return get_object_or_404(Screen.objects.select_related("castle"), code=code.upper())


def lock_evening(night: Night, *players: Player) -> None:
    """One change at a time to all of a Castle's nights of one day, so that nobody is put on two boards.

    It reads the night again, and refuses if one of `players` has just been merged or erased.
    """
    keep_players(night.castle, *players)
    evening = Night.objects.filter(castle=night.castle_id, day=night.day).order_by("pk")
    list(evening.select_for_update(no_key=True).values("pk"))
    night.refresh_from_db(from_queryset=Night.objects.select_related("castle"))


def lock_open(night: Night, *players: Player, is_news: bool = True) -> None:
    """`lock_evening`, for a change that a closed night refuses."""
    lock_evening(night, *players)
    if not night.is_open:
        raise ValidationError(_("This club night is closed."), code="night_closed")
    if is_news:
        news.announce(night.castle_id)
