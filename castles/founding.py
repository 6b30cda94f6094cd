"""Founding a Castle, and who may."""

import re
from collections.abc import Sequence
from itertools import count

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from accounts.languages import get_language_of
from accounts.models import Player
from accounts.names import clean_name, normalize_for_search
from castles.audit_log import Action, log_action
from castles.castle_settings import clean_time_zone
from castles.models import Castle, Installation, Invitation, Membership, only_chess
from core.languages import clean_language

_KANJI = re.compile(r"[\u4e00-\u9fff]")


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
    language: str = "",
) -> Castle:
    """Create a Castle with one invitation and the actor as its organizer. A taken slug gets a number.

    A command passes no actor, and the Castle then has no organizer until `adopt_castles_without_organizer`
    runs. The language is the actor's unless one is given. Raise PermissionDenied unless `may_found` allows
    the actor, and ValidationError for a bad name, time zone or language.
    """
    if actor:
        require_may_found(actor)
    unique_disciplines = list(dict.fromkeys(disciplines)) or only_chess()
    language = clean_language(language or (get_language_of(actor) if actor else settings.LANGUAGE_CODE))
    fields = {
        "name": clean_name(name),
        "time_zone": clean_time_zone(time_zone),
        "language": language,
        "disciplines": unique_disciplines,
    }
    base_slug = slug or _make_slug(name, language, unique_disciplines[0])[:40].strip("-") or "castle"
    for attempt in count(1):
        # The slug may belong to a Castle that an import is founding, which `objects` hides.
        castle, created = Castle._base_manager.get_or_create(
            slug=base_slug if attempt == 1 else f"{base_slug}-{attempt}", defaults=fields
        )
        if created:
            break
    Invitation.objects.create(castle=castle)
    if actor:
        _make_organizer(castle, actor)
    log_action(castle, actor, Action.FOUNDED)
    return castle


def _make_slug(name: str, language: str, discipline: str) -> str:
    # Kanji would be spelled by their Chinese readings.
    if language == "ja" and _KANJI.search(name):
        return slugify(name) or f"{discipline}-club"
    return slugify(normalize_for_search(name))


@transaction.atomic
def adopt_castles_without_organizer(*, host: Player) -> None:
    """Make the host the organizer of every open Castle that has none. The caller checks permission."""
    for castle in list_castles_without_organizer():
        _make_organizer(castle, host)
        log_action(castle, None, Action.PROMOTED, host)


def list_castles_without_organizer() -> list[Castle]:
    with_organizer = Membership.objects.organizers().values("castle")
    return list(Castle.objects.filter(is_closed=False).exclude(pk__in=with_organizer))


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
