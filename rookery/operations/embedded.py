"""What the web process does for itself when there is no Redis, and so no Celery beat."""

import multiprocessing
import os
import threading
from collections.abc import Callable
from typing import Any

from django.conf import settings

from core.background import task_threads


def load_site(target: str) -> Callable[..., Any]:
    """Granian calls this in the process that serves."""
    from rookery.wsgi import application

    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if not settings.REDIS_URL:
        task_threads.start(settings.QUICK_TASKS | settings.LONG_TASKS)
    return application


def _exit_with_parent() -> None:
    """After kill -9, an orphan would keep the port from the next start."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
