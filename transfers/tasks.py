from celery import shared_task

from ratings.locks import exclusive
from transfers import undoing, uploads


@shared_task
def work_off_imports() -> None:
    with exclusive("imports", wait=False) as held:
        if held:
            # Undos go first, or a file sent again straight after its undo would read as here already.
            undoing.work_off()
            uploads.work_off()
