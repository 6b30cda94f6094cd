"""A look-up is a row that a periodic task works off: never in a request, and one request at a time."""

import re
from datetime import timedelta

import httpx
from django.conf import settings
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import require_may_decide_for
from ratings import levels
from ratings.engine.disciplines import DESCRIPTIONS
from ratings.engine.disciplines.base import Level
from ratings.locks import exclusive
from ratings.models import Lookup
from ratings.online import sites

Problem, Status = Lookup.Problem, Lookup.Status

_RETRY_AFTER_SECONDS = 5, 20, 80
_WORTH_RETRYING = Problem.UNREACHABLE, Problem.BUSY, Problem.GARBLED
_REST_AFTER_429_SECONDS = 60


@transaction.atomic
def start_lookup(
    *,
    actor: Player,
    player: Player,
    discipline: str,
    site: str,
    username: str = "",
    grant: dict[str, str] | None = None,
) -> Lookup:
    """By name, or with the `grant` from signing in at Lichess."""
    require_may_decide_for(actor, player)
    username = username.strip().removeprefix("@")
    if site not in DESCRIPTIONS[discipline].online_sites:
        raise ValidationError(_("That site has no ratings for this game."), code="wrong_site")
    if not grant and not re.fullmatch(sites.USERNAMES[site], username):
        raise ValidationError(_("That cannot be a username there."), code="bad_username")
    Player.objects.select_for_update(no_key=True).get(pk=player.pk)
    player.lookups.filter(discipline=discipline).delete()
    return player.lookups.create(discipline=discipline, site=site, username=username, grant=grant)


def run_due() -> None:
    due = Lookup.objects.filter(status=Status.WAITING, due_at__lte=timezone.now()).order_by("due_at")
    if not due.exists():
        return
    with exclusive("lookups", wait=False) as held:
        for lookup in due.select_related("player") if held else ():
            if not cache.get(f"resting:{lookup.site}"):
                _run(lookup)


def _run(lookup: Lookup) -> None:
    headers = {"User-Agent": settings.USER_AGENT, "Accept": "application/json"}
    # A player who has chosen otherwise meanwhile has deleted the row, and these updates then do nothing.
    row = Lookup.objects.filter(pk=lookup.pk)
    try:
        with httpx.Client(
            base_url=settings.ONLINE_SITES[lookup.site], headers=headers, timeout=sites.TIMEOUT_SECONDS
        ) as client:
            account = sites.read_account(client, lookup)
    except sites.NoRatingError as error:
        if error.problem == Problem.BUSY:
            cache.set(f"resting:{lookup.site}", True, _REST_AFTER_429_SECONDS)
        if error.problem in _WORTH_RETRYING and lookup.tries < len(_RETRY_AFTER_SECONDS):
            due_at = timezone.now() + timedelta(seconds=_RETRY_AFTER_SECONDS[lookup.tries])
            row.update(problem=error.problem, tries=lookup.tries + 1, due_at=due_at)
        else:
            row.update(problem=error.problem, status=Status.FAILED, grant=None)
        return
    with transaction.atomic():
        Player.objects.select_for_update(no_key=True).get(pk=lookup.player_id)
        found = {"username": str(account.username)[:50], "is_verified": bool(lookup.grant)}
        if row.update(status=Status.FOUND, problem="", grant=None, **found):
            description = DESCRIPTIONS[lookup.discipline]
            level = description.held_to_range(Level(account.rating, description.rank_at(account.rating)))
            levels.propose_level(lookup.player, lookup.discipline, level, lookup.site)
