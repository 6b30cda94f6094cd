from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from accounts.models import AnsweredRequest
from accounts.sessions import SessionStore

KEYS_ARE_KEPT = timedelta(days=30)


@shared_task
def forget_old_requests() -> None:
    AnsweredRequest.objects.filter(created_at__lt=timezone.now() - KEYS_ARE_KEPT).delete()
    SessionStore.clear_expired()
