"""Making a Castle, and its settings."""

from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import TypedDict, Unpack
from zoneinfo import available_timezones

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from accounts.models import Player
from accounts.names import clean_name, search_form
from castles.access import members_of, require_organizer
from castles.audit import Action, log
from castles.locks import lock_castle
from castles.models import Castle, Installation, Invitation, Membership, Notice, only_chess
from castles.notices import notify, readers_for


class Settings(TypedDict, total=False):
    name: str
    time_zone: str
    disciplines: list[str]
    handicap_reduction: int
    rates_small_boards: bool
    has_ladder: bool


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def anyone_may_found() -> bool:
    return not Installation.objects.filter(anyone_may_found=False).exists()


def may_found(player: Player) -> bool:
    return bool(player.user and (player.user.is_superuser or player.user.may_found)) or anyone_may_found()


def require_may_found(actor: Player) -> None:
    if not may_found(actor):
        raise PermissionDenied(_("On this site, founding a Castle takes the host's leave. Ask them for it."))


@transaction.atomic
def found_castle(
    *,
    actor: Player | None,
    name: str,
    time_zone: str = "UTC",
    disciplines: Sequence[str] = (),
    slug: str = "",
) -> Castle:
    """With no actor the Castle has no organizer until `adopt_unrun_castles` gives it one."""
    if actor:
        require_may_found(actor)
    played = list(dict.fromkeys(disciplines)) or only_chess()
    details = {"name": clean_name(name), "time_zone": _checked_zone(time_zone), "disciplines": played}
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
    run = Membership.objects.organizers().values("castle")
    return list(Castle.objects.filter(is_closed=False).exclude(pk__in=run))


@transaction.atomic
def change_castle(*, actor: Player, castle: Castle, **changes: Unpack[Settings]) -> None:
    """The games and ratings of a discipline that is dropped stay."""
    require_organizer(actor, castle)
    if "name" in changes:
        changes["name"] = clean_name(changes["name"])
    if "time_zone" in changes:
        _checked_zone(changes["time_zone"])
    if "disciplines" in changes:
        changes["disciplines"] = list(dict.fromkeys(changes["disciplines"]))
    for name, value in changes.items():
        setattr(castle, name, value)
    castle.save(update_fields=list(changes))
    log(castle, actor, Action.CHANGED)


@transaction.atomic
def set_closed(*, actor: Player, castle: Castle, closed: bool) -> None:
    """For an organizer. A closed Castle keeps its members and history, and takes nothing new."""
    lock_castle(castle)
    require_organizer(actor, castle)
    if Castle.objects.filter(pk=castle.pk, is_closed=not closed).update(is_closed=closed):
        log(castle, actor, Action.CLOSED if closed else Action.REOPENED)
        readers = readers_for(members_of(castle).select_related("guardian"))
        notify(
            readers,
            Notice.Kind.MEMBERSHIP,
            "closed" if closed else "reopened",
            apart_from=actor,
            castle=castle,
        )
    if closed:
        castle.nights.filter(closed_at=None).update(closed_at=timezone.now())
    castle.is_closed = closed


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
