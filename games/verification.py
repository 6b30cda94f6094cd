"""Verifies a pool's ratings against this app's games, on demand and nightly, and records the result."""

import logging
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.utils import timezone

from accounts.models import Gone, Player
from core.bulk import pack_ids
from core.commands import Advance
from core.locks import hold_lock
from games.models import Game
from games.rating_inputs import list_disciplines_in_use, stream_games_for_rating
from ratings.full_replay import WrongRating
from ratings.models import OwedRebuild, Verification
from ratings.verification import WrongEntry, find_first_difference

logger = logging.getLogger(__name__)


def find_stray_game(discipline: str) -> Game | None:
    """Return a game that still belongs to a merged player, if any. It counts for nobody's rating."""
    merged = pack_ids(Player.objects.filter(gone=Gone.MERGED).values_list("pk", flat=True))
    games = Game.objects.filter(discipline=discipline)
    return games.filter(first__in=merged).first() or games.filter(second__in=merged).first()


def verify_pool(
    discipline: str, advance: Advance = lambda count: None
) -> WrongEntry | WrongRating | Game | None:
    """Return the first stray game or difference from a replay, or None if the pool is sound.

    The result is stored as a `Verification` for the host's page and the metrics, unless a rebuild is queued.
    """
    games = partial(stream_games_for_rating, discipline, advance)
    wrong = find_stray_game(discipline) or find_first_difference(discipline, games)
    if not OwedRebuild.objects.filter(discipline=discipline).exists():
        Verification(discipline, timezone.now(), passed=wrong is None).save()
    return wrong


def run_nightly_verification() -> None:
    """Verify each pool that has not been verified since the last `VERIFY_AT_HOUR`, and log any failure.

    It is called often and goes by the last result, so a machine that was off at that hour catches up.
    """
    now = timezone.now()
    due = now.replace(hour=settings.VERIFY_AT_HOUR, minute=0, second=0, microsecond=0)
    done = Verification.objects.filter(at__gte=due if due <= now else due - timedelta(days=1))
    with hold_lock("verify", wait=False) as held:
        for discipline in list_disciplines_in_use() if held else ():
            if not done.filter(pk=discipline).exists() and verify_pool(discipline):
                logger.error("The %s ratings differ from a replay. verify_ratings says where.", discipline)
