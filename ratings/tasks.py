"""A message is only a wake-up. The pending rows are the truth, so losing or doubling one is harmless."""

from celery import shared_task

from ratings import worker
from ratings.online import lookups


@shared_task
def apply_changes() -> None:
    """Sent after each change. It leaves bulk work alone, since someone may be waiting."""
    worker.apply_pending_changes(bulk=False)


@shared_task
def apply_all_changes() -> None:
    worker.apply_pending_changes(bulk=True)


@shared_task
def run_lookups() -> None:
    lookups.run_due_lookups()
