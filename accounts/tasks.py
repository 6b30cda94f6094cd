from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from accounts.models import AnsweredRequest
from accounts.sessions import SessionStore

IDEMPOTENCY_KEY_LIFETIME = timedelta(days=30)


@shared_task
def forget_old_requests() -> None:
    """Delete the stored replies to old API requests, and expired sessions."""
    AnsweredRequest.objects.filter(created_at__lt=timezone.now() - IDEMPOTENCY_KEY_LIFETIME).delete()
    SessionStore.clear_expired()
