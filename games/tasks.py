from celery import shared_task

from games import notices


@shared_task
def remind_and_mail() -> None:
    notices.remind()
    notices.send_owed_mail()
