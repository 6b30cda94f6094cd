import logging
from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.utils import timezone

from castles.notices import send_due_deliveries
from games import notices, replaying
from ratings import worker
from ratings.locks import exclusive
from ratings.models import OwedRebuild, Verification

logger = logging.getLogger(__name__)


@shared_task
def remind_and_mail() -> None:
    with exclusive("mail", wait=False) as held:
        if held:
            notices.remind()
            send_due_deliveries()


@shared_task
def rebuild_owed() -> None:
    with exclusive("rebuilds", wait=False) as held:
        while held and (owed := OwedRebuild.objects.first()):
            replaying.rebuild(owed.discipline)
            worker.drain(bulk=False)


@shared_task
def verify_nightly() -> None:
    """It asks often and goes by the last result, so a machine that was off at the hour catches up."""
    now = timezone.now()
    due = now.replace(hour=settings.VERIFY_AT_HOUR, minute=0, second=0, microsecond=0)
    done = Verification.objects.filter(at__gte=due if due <= now else due - timedelta(days=1))
    with exclusive("verify", wait=False) as held:
        for discipline in replaying.disciplines_in_use() if held else ():
            if not done.filter(pk=discipline).exists() and replaying.verify(discipline):
                logger.error("The %s ratings differ from a replay. verify_ratings says where.", discipline)
