import os
import sys
from contextlib import suppress
from functools import cache
from typing import Any

from celery import Celery, Task
from celery.signals import after_task_publish, beat_init, celeryd_init, task_postrun
from django.conf import settings
from django.db import close_old_connections
from redis import Redis, RedisError

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "rookery.settings")

# For each queue. On the busier one that is six minutes' worth, of about a kilobyte each.
MOST_WAKE_UPS = 1000

app = Celery("rookery")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@celeryd_init.connect
@beat_init.connect
def _require_a_broker(**_: Any) -> None:
    if not settings.REDIS_URL:
        sys.exit("Celery needs REDIS_URL. Without it, `rookery serve` runs the tasks itself.")


@after_task_publish.connect
def _drop_old_wake_ups(routing_key: str, **_: Any) -> None:
    """Only a worker discards an expired message, so while none runs they would fill Redis.

    A queue is a list with its newest message first. The work itself is in rows, so dropping one loses none.
    """
    with suppress(RedisError):
        _broker().ltrim(routing_key, 0, MOST_WAKE_UPS - 1)


@cache
def _broker() -> Redis:
    return Redis.from_url(settings.REDIS_URL, socket_connect_timeout=1, socket_timeout=1)


@task_postrun.connect
def _hand_back_connections(task: "Task[Any, Any]", **_: Any) -> None:
    """To the pool, as after a request. Celery's own way closes the pool, and connects anew for each task."""
    if not task.request.is_eager:
        close_old_connections()
