import logging
from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.utils import timezone

from castles.notices import send_due_deliveries
from core.locks import hold_lock
from games import notices, rating_inputs, rebuild, verification
from ratings import worker
from ratings.models import OwedRebuild, Verification

logger = logging.getLogger(__name__)


@shared_task
def send_reminders_and_notices() -> None:
    with hold_lock("mail", wait=False) as held:
        if held:
            notices.send_reminders()
            send_due_deliveries()


@shared_task
def run_queued_rebuilds() -> None:
    with hold_lock("rebuilds", wait=False) as held:
        while held and (owed := OwedRebuild.objects.first()):
            rebuild.rebuild_pool(owed.discipline)
            worker.apply_pending_changes(bulk=False)


@shared_task
def verify_ratings_nightly() -> None:
    """It asks often and goes by the last result, so a machine that was off at the hour catches up."""
    now = timezone.now()
    due = now.replace(hour=settings.VERIFY_AT_HOUR, minute=0, second=0, microsecond=0)
    done = Verification.objects.filter(at__gte=due if due <= now else due - timedelta(days=1))
    with hold_lock("verify", wait=False) as held:
        for discipline in rating_inputs.list_disciplines_in_use() if held else ():
            if not done.filter(pk=discipline).exists() and verification.verify_pool(discipline):
                logger.error("The %s ratings differ from a replay. verify_ratings says where.", discipline)
