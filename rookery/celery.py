import os
import sys
from typing import Any

from celery import Celery, Task
from celery.signals import beat_init, celeryd_init, task_postrun
from django.conf import settings
from django.db import close_old_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "rookery.settings")

app = Celery("rookery")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@celeryd_init.connect
@beat_init.connect
def _require_a_broker(**_: Any) -> None:
    if not settings.REDIS_URL:
        sys.exit("Celery needs REDIS_URL. Without it, `rookery serve` runs the tasks itself.")


@task_postrun.connect
def _hand_back_connections(task: "Task[Any, Any]", **_: Any) -> None:
    """To the pool, as after a request. Celery's own way closes the pool, and connects anew for each task."""
    if not task.request.is_eager:
        close_old_connections()
