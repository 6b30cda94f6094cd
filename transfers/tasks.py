from celery import shared_task

from core.locks import hold_lock
from transfers import export_queue, import_undo, uploads


@shared_task
def run_imports() -> None:
    with hold_lock("imports", wait=False) as held:
        if held:
            # Undos go first, or a file sent again straight after its undo would read as here already.
            import_undo.run_queued_undos()
            uploads.run_queued_uploads()


@shared_task
def run_exports() -> None:
    with hold_lock("exports", wait=False) as held:
        if held:
            export_queue.run_queued_exports()
