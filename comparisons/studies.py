"""A page asks for a study, and a task does it. The row is the truth, as with pending changes."""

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
    return Study.objects.get_or_create(kind=kind, discipline=discipline, castle=castle)[0]


def queue_study(study: Study) -> None:
    study.wanted_at = timezone.now()
    study.save(update_fields=["wanted_at"])


def queue_if_outdated(request: HttpRequest, study: Study) -> Study:
    """A page asks for new work if the games have changed. Its polls do not, or they would never end."""
    if not is_poll(request) and study.revision != _revision(study.discipline):
        queue_study(study)
    return study


def run_queued_studies(workers: Mapping[str, Callable[[Study], Any]]) -> None:
    for study in Study.objects.exclude(wanted_at=None).order_by("wanted_at"):
        if cache.get(resting := f"resting-study:{study.pk}"):
            continue
        revision, began = _revision(study.discipline), time.monotonic()
        try:
            outcome = {"result": workers[study.kind](study), "revision": revision, "has_failed": False}
        except (OperationalError, InterfaceError):
            raise
        except Exception:
            logger.exception("The %s failed.", study)
            outcome = {"result": None, "revision": None, "has_failed": True}
        # In a large pool there is always a newer game, and one study would never leave its core.
        if (took := time.monotonic() - began) > _LONG_SECONDS:
            cache.set(resting, True, round(4 * took))
        row = Study.objects.filter(pk=study.pk)
        row.update(**outcome)
        # Asked for again meanwhile, it is owed still, unless no game has changed.
        (row if revision == _revision(study.discipline) else row.filter(wanted_at=study.wanted_at)).update(
            wanted_at=None
        )


def load_history(discipline: str, *, counted: bool = False) -> History:
    """The whole pool, as the ledger has it. `counted` leaves out the repeats."""
    levels = Rating.objects.filter(discipline=discipline).values_list("player", "level")
    return History(
        list(ledger.stream_games(discipline, counted=counted)),
        {player: level for player, level in levels if level is not None},
    )


def _revision(discipline: str) -> int:
    return Pool.objects.get_or_create(discipline=discipline)[0].revision
