"""Making a Castle, and its settings."""

from collections.abc import Sequence
from itertools import count

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from accounts.models import Player
from accounts.names import clean_name, normalize_for_search
from castles.audit_log import Action, log_action
from castles.castle_settings import check_time_zone
from castles.models import Castle, Installation, Invitation, Membership, only_chess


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
    """With no actor the Castle has no organizer until `adopt_castles_without_organizer` gives it one."""
    if actor:
        require_may_found(actor)
    played = list(dict.fromkeys(disciplines)) or only_chess()
    details = {"name": clean_name(name), "time_zone": check_time_zone(time_zone), "disciplines": played}
    stem = slug or slugify(normalize_for_search(name))[:40].strip("-") or "castle"
    for attempt in count(1):
        castle, created = Castle.objects.get_or_create(
            slug=stem if attempt == 1 else f"{stem}-{attempt}", defaults=details
        )
        if created:
            break
    Invitation.objects.create(castle=castle)
    if actor:
        _make_organizer(castle, actor)
    log_action(castle, actor, Action.FOUNDED)
    return castle


@transaction.atomic
def adopt_castles_without_organizer(*, host: Player) -> None:
    for castle in list_castles_without_organizer():
        _make_organizer(castle, host)
        log_action(castle, None, Action.PROMOTED, host)


def list_castles_without_organizer() -> list[Castle]:
    run = Membership.objects.organizers().values("castle")
    return list(Castle.objects.filter(is_closed=False).exclude(pk__in=run))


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
