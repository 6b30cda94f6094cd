"""The periodic Celery tasks for uploads, imports, undos and exports."""

import logging

from celery import shared_task
from django.core.cache import cache

from core.locks import hold_lock
from core.write_failures import report_write_failure
from transfers import export_queue, imports, uploads

logger = logging.getLogger(__name__)

_BACK_OFF_KEY = "imports:back-off"
_BACK_OFF_SECONDS = 10


@shared_task
def run_imports() -> None:
    """Do the queued work, unless another process is at it. After a failure of the database, wait a while."""
    if cache.get(_BACK_OFF_KEY):
        return
    try:
        with imports.lock_imports(wait=False) as held:
            if held:
                uploads.run_queued_uploads()
    except Exception as error:
        if not uploads.is_storage_error(error):
            raise
        if not report_write_failure(error):
            logger.error("Imports stop for %d seconds. The database failed: %s", _BACK_OFF_SECONDS, error)
        cache.set(_BACK_OFF_KEY, True, _BACK_OFF_SECONDS)


@shared_task
def run_exports() -> None:
    with hold_lock("exports", wait=False) as held:
        if held:
            export_queue.run_queued_exports()
