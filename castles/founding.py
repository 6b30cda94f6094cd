"""Making a Castle, and its settings."""

from functools import cache
from itertools import count
from zoneinfo import available_timezones

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from accounts.models import Player
from accounts.names import clean_name, search_form
from castles.access import require_organizer
from castles.audit import Action, log
from castles.models import Castle, Invitation, Membership


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


@transaction.atomic
def found_castle(*, actor: Player | None, name: str, time_zone: str = "UTC", slug: str = "") -> Castle:
    """With no actor the Castle has no organizer until `adopt_unrun_castles` gives it one."""
    details = {"name": clean_name(name), "time_zone": _checked_zone(time_zone)}
    stem = slug or slugify(search_form(name))[:40].strip("-") or "castle"
    for attempt in count(1):
        castle, created = Castle.objects.get_or_create(
            slug=stem if attempt == 1 else f"{stem}-{attempt}", defaults=details
        )
        if created:
            break
    Invitation.objects.create(castle=castle)
    if actor:
        _make_organizer(castle, actor)
    log(castle, actor, Action.FOUNDED)
    return castle


@transaction.atomic
def adopt_unrun_castles(*, host: Player) -> None:
    for castle in unrun_castles():
        _make_organizer(castle, host)
        log(castle, None, Action.PROMOTED, host)


def unrun_castles() -> list[Castle]:
    return list(Castle.objects.exclude(pk__in=Membership.objects.organizers().values("castle")))


@transaction.atomic
def change_castle(
    *, actor: Player, castle: Castle, name: str | None = None, time_zone: str | None = None
) -> None:
    require_organizer(actor, castle)
    if name is not None:
        castle.name = clean_name(name)
    if time_zone is not None:
        castle.time_zone = _checked_zone(time_zone)
    castle.save(update_fields=["name", "time_zone"])
    log(castle, actor, Action.CHANGED)


def _checked_zone(name: str) -> str:
    if name not in time_zones():
        raise ValidationError(
            _("Unknown time zone. Use a name such as Europe/London."), code="unknown_time_zone"
        )
    return name


def _make_organizer(castle: Castle, player: Player) -> None:
    Membership.objects.update_or_create(
        castle=castle,
        player=player,
        defaults={
            "status": Membership.Status.ADMITTED,
            "role": Membership.Role.ORGANIZER,
            "joined_at": timezone.now(),
            "left_at": None,
        },
    )
