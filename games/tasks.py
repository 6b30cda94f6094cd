"""Periodic Celery tasks: reminders and notices, queued rebuilds, and the nightly verification."""

from celery import shared_task

from castles.notices import send_due_deliveries
from core.locks import hold_lock
from games import notices, rebuild, verification
from ratings import worker
from ratings.models import OwedRebuild


@shared_task
def send_reminders_and_notices() -> None:
    with hold_lock("mail", wait=False) as held:
        if held:
            notices.send_reminders()
            send_due_deliveries()


@shared_task
def run_queued_rebuilds() -> None:
    """Run each queued rebuild, then apply the changes that waited for the pool's lock meanwhile."""
    with hold_lock("rebuilds", wait=False) as held:
        while held and (queued := OwedRebuild.objects.first()):
            rebuild.rebuild_pool(queued.discipline)
            worker.apply_pending_changes(bulk=False)


@shared_task
def verify_ratings_nightly() -> None:
    verification.run_nightly_verification()
