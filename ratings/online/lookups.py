"""A look-up is a row that a periodic task works off: never in a request, and one request at a time."""

import re
from datetime import timedelta

import httpx
from django.conf import settings
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import require_may_decide_for
from castles.locks import lock_player
from core.locks import hold_lock
from ratings import starting_levels
from ratings.engine.disciplines import DESCRIPTIONS
from ratings.engine.disciplines.base import Level
from ratings.models import Lookup
from ratings.online import sites

Problem, Status = Lookup.Problem, Lookup.Status

_RETRY_AFTER_SECONDS = 5, 20, 80
_WORTH_RETRYING = Problem.UNREACHABLE, Problem.BUSY, Problem.GARBLED
_REST_AFTER_429_SECONDS = 60
# The grant of a look-up whose code has been sent, with no token in return.
_SPENT: dict[str, str] = {}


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
    lock_player(player)
    player.lookups.filter(discipline=discipline).delete()
    return player.lookups.create(discipline=discipline, site=site, username=username, grant=grant or None)


def run_due_lookups() -> None:
    due = Lookup.objects.filter(status=Status.WAITING, due_at__lte=timezone.now()).order_by("due_at")
    if not due.exists():
        return
    with hold_lock("lookups", wait=False) as held:
        for lookup in due.select_related("player") if held else ():
            if not cache.get(f"resting:{lookup.site}"):
                _run(lookup)


def _run(lookup: Lookup) -> None:
    headers = {"User-Agent": settings.USER_AGENT, "Accept": "application/json"}
    with httpx.Client(
        base_url=settings.ONLINE_SITES[lookup.site], headers=headers, timeout=sites.TIMEOUT_SECONDS
    ) as client:
        try:
            _store_account(lookup, _read_account(client, lookup))
        except sites.NoRatingError as error:
            if error.problem == Problem.BUSY:
                cache.set(f"resting:{lookup.site}", True, _REST_AFTER_429_SECONDS)
            if _retry_later(lookup, error.problem):
                return
            _row(lookup).update(problem=error.problem, status=Status.FAILED, grant=None)
        # The rating is read once, so the token is of no further use.
        if lookup.grant and "token" in lookup.grant:
            sites.revoke_lichess_token(client, lookup.grant["token"])


def _row(lookup: Lookup) -> QuerySet[Lookup]:
    """A player who has chosen otherwise meanwhile has deleted the row, and an update then does nothing."""
    return Lookup.objects.filter(pk=lookup.pk)


def _read_account(client: httpx.Client, lookup: Lookup) -> sites.Account:
    if lookup.grant is None:
        return sites.read_account(client, lookup.site, lookup.username)
    if "code" in lookup.grant:
        _trade_code(client, lookup, lookup.grant)
    if lookup.grant == _SPENT:
        raise sites.NoRatingError(Problem.UNREACHABLE)
    return sites.read_own_lichess_account(client, lookup.grant["token"])


def _trade_code(client: httpx.Client, lookup: Lookup, grant: dict[str, str]) -> None:
    """Put the token in the code's place, for a retry to use. The code goes first, in case the worker dies."""
    _store_grant(lookup, _SPENT)
    try:
        _store_grant(lookup, {"token": sites.trade_lichess_code(client, grant)})
    except sites.NoRatingError as error:
        if error.was_turned_away:
            _store_grant(lookup, grant)
        raise


def _store_grant(lookup: Lookup, grant: dict[str, str]) -> None:
    lookup.grant = grant
    _row(lookup).update(grant=grant)


def _retry_later(lookup: Lookup, problem: str) -> bool:
    """Set the time of the next try. Return whether there will be one."""
    if problem not in _WORTH_RETRYING or lookup.tries >= len(_RETRY_AFTER_SECONDS) or lookup.grant == _SPENT:
        return False
    due_at = timezone.now() + timedelta(seconds=_RETRY_AFTER_SECONDS[lookup.tries])
    return bool(_row(lookup).update(problem=problem, tries=lookup.tries + 1, due_at=due_at))


def _store_account(lookup: Lookup, account: sites.Account) -> None:
    with transaction.atomic():
        try:
            lock_player(lookup.player)
        except ValidationError:
            # They were merged or erased while the site was being asked.
            _row(lookup).delete()
            return
        found = {"username": str(account.username)[:50], "is_verified": bool(lookup.grant)}
        if _row(lookup).update(status=Status.FOUND, problem="", grant=None, **found):
            description = DESCRIPTIONS[lookup.discipline]
            level = description.held_to_range(Level(account.rating, description.rank_at(account.rating)))
            starting_levels.propose_level(lookup.player, lookup.discipline, level, lookup.site)
