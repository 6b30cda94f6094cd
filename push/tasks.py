"""The periodic task that sends Web Push messages."""

import logging
import threading

from celery import shared_task
from django.conf import settings
from django.db import connections

from core.write_failures import report_write_failure
from push.sending import send_owed_pushes

logger = logging.getLogger(__name__)


@shared_task
def send_pushes() -> None:
    """A worker sends on a thread, so that a slow push service never takes the slot that ratings need.

    Without Redis, the task has a process to itself.
    """
    if settings.REDIS_URL:
        threading.Thread(target=_send_in_background, daemon=True).start()
    else:
        send_owed_pushes()


def _send_in_background() -> None:
    try:
        send_owed_pushes()
    except Exception as error:
        if not report_write_failure(error):
            logger.exception("Pushes could not be sent, and are tried again.")
    finally:
        connections.close_all()
