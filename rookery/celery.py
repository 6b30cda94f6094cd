import os
from typing import Any

from celery import Celery, Task
from celery.signals import task_postrun
from django.db import close_old_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "rookery.settings")

app = Celery("rookery")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@task_postrun.connect
def _hand_back_connections(task: "Task[Any, Any]", **_: Any) -> None:
    """To the pool, as after a request. Celery's own way closes the pool, and connects anew for each task."""
    if not task.request.is_eager:
        close_old_connections()
