from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts.models import Player
from castles import news
from castles.access import family_places, require_organizer
from castles.models import Castle, Membership
from nights.models import Night, Screen


def open_nights() -> QuerySet[Night]:
    """One whose day has just ended is among them until the next sweep."""
    return Night.objects.filter(closed_at=None).select_related("castle")


def nights_open_at(castle: Castle) -> list[Night]:
    return [night for night in open_nights().filter(castle=castle).order_by("pk") if night.is_open]


def nights_known_to(viewer: Player) -> QuerySet[Night]:
    """Those of the Castles that they, or a player they look after, belong to."""
    return Night.objects.filter(castle__in=_admitted(viewer)).select_related("castle")


def night_for(viewer: Player, night_id: int) -> Night:
    return get_object_or_404(nights_known_to(viewer), pk=night_id)


def night_for_organizer(viewer: Player, night_id: int) -> Night:
    night = night_for(viewer, night_id)
    require_organizer(viewer, night.castle)
    return night


def night_at_the_door(viewer: Player, night_id: int) -> Night | None:
    """The night, if the viewer has only asked to join its Castle."""
    asking = {each.castle_id for each in family_places(viewer)} - _admitted(viewer)
    if not asking:
        return None
    return Night.objects.filter(castle__in=asking, pk=night_id).select_related("castle").first()


def screen_with(code: str) -> Screen:
    return get_object_or_404(Screen.objects.select_related("castle"), code=code.upper())


def lock_open(night: Night, *, is_news: bool = True) -> None:
    """One change to a night at a time, so that nobody is put on two boards."""
    night.refresh_from_db(from_queryset=Night.objects.select_for_update(no_key=True))
    if not night.is_open:
        raise ValidationError(_("This club night is closed."), code="night_closed")
    if is_news:
        news.announce(night.castle_id)


def _admitted(viewer: Player) -> set[int]:
    return {each.castle_id for each in family_places(viewer) if each.status == Membership.Status.ADMITTED}
