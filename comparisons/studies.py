"""Queues and runs studies. A page sets `Study.wanted_at`, and a periodic task does the work."""

import logging
import time
from collections.abc import Callable, Mapping
from typing import Any

from django.core.cache import cache
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest
from django.utils import timezone

from castles.models import Castle
from comparisons.models import Study
from core.live_pages import is_poll
from ratings import ledger
from ratings.engine.evaluation import History
from ratings.models import Pool, Rating

logger = logging.getLogger(__name__)
_LONG_SECONDS = 60


def get_study(kind: Study.Kind, discipline: str, castle: Castle | None = None) -> Study:
    """Return the study, creating it without a result if it does not exist yet."""
    return Study.objects.get_or_create(kind=kind, discipline=discipline, castle=castle)[0]


def queue_study(study: Study) -> None:
    """Mark the study for the next run of `run_queued_studies`. The caller checks permission."""
    study.wanted_at = timezone.now()
    study.save(update_fields=["wanted_at"])


def queue_if_outdated(request: HttpRequest, study: Study) -> Study:
    """Queue the study if the pool has changed since its result, and return it.

    A page's polls queue nothing. Otherwise an open page would keep a busy pool's study running for ever.
    """
    if not is_poll(request) and study.revision != _get_pool_revision(study.discipline):
        queue_study(study)
    return study


def run_queued_studies(runners: Mapping[str, Callable[[Study], Any]]) -> None:
    """Run each queued study with the function that `runners` has for its kind, and store the result."""
    for study in Study.objects.exclude(wanted_at=None).order_by("wanted_at"):
        if cache.get(rest_key := f"resting-study:{study.pk}"):
            continue
        revision, began = _get_pool_revision(study.discipline), time.monotonic()
        try:
            outcome = {"result": runners[study.kind](study), "revision": revision, "has_failed": False}
        except (OperationalError, InterfaceError):
            raise
        except Exception:
            logger.exception("The %s failed.", study)
            outcome = {"result": None, "revision": None, "has_failed": True}
        # A large pool always has a newer game, so a slow study rests, or it would occupy a core for good.
        if (took := time.monotonic() - began) > _LONG_SECONDS:
            cache.set(rest_key, True, round(4 * took))
        row = Study.objects.filter(pk=study.pk)
        row.update(**outcome)
        # If it was queued again during the run, it stays queued, unless the pool has not changed.
        if revision != _get_pool_revision(study.discipline):
            row = row.filter(wanted_at=study.wanted_at)
        row.update(wanted_at=None)


def load_history(discipline: str, *, counted: bool = False) -> History:
    """Return the pool's games and starting levels as the ledger has them. `counted` leaves out repeats."""
    levels = Rating.objects.filter(discipline=discipline).values_list("player", "level")
    return History(
        list(ledger.stream_games(discipline, counted=counted)),
        {player: level for player, level in levels if level is not None},
    )


def _get_pool_revision(discipline: str) -> int:
    return Pool.objects.get_or_create(discipline=discipline)[0].revision
