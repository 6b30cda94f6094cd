from celery import shared_task

from ratings.locks import exclusive
from transfers import undoing, uploads


@shared_task
def work_off_imports() -> None:
    with exclusive("imports", wait=False) as held:
        if held:
            uploads.work_off()
            undoing.work_off()
