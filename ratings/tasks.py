"""Celery tasks for the rating worker and the online look-ups.

A message only wakes a task. The work itself is stored in rows, so a lost or doubled message is harmless.
"""

from celery import shared_task

from ratings import worker
from ratings.online import lookups


@shared_task
def apply_changes() -> None:
    """Apply pending changes, except bulk ones, so that an import never delays a result just confirmed."""
    worker.apply_pending_changes(bulk=False)


@shared_task
def apply_all_changes() -> None:
    """Apply all pending changes, including the bulk ones from imports."""
    worker.apply_pending_changes(bulk=True)


@shared_task
def run_lookups() -> None:
    lookups.run_due_lookups()
