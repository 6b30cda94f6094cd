"""What the web process does for itself when there is no Redis, and so no Celery beat."""

import multiprocessing
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from django.conf import settings
from django.db import connections

from rookery.celery import app

_WORTH_WAITING_SECONDS = 0.5
_rater = ThreadPoolExecutor(1)


def load_site(target: str) -> Callable[..., Any]:
    """Granian calls this in the process that serves."""
    from rookery.wsgi import application

    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if not settings.REDIS_URL:
        app.loader.import_default_modules()
        from ratings import pending_changes

        pending_changes.wake_worker = _wake_worker
        # A thread each, so that a long task delays no other.
        for entry in settings.CELERY_BEAT_SCHEDULE.values():
            threading.Thread(target=_repeat, args=(entry["task"], entry["schedule"]), daemon=True).start()
    return application


def _wake_worker() -> None:
    """A new game is rated before its page is drawn. An old correction goes on without the request."""
    wait([_rater.submit(_run, "ratings.tasks.apply_changes")], timeout=_WORTH_WAITING_SECONDS)


def _repeat(task: str, seconds: float) -> None:
    while True:
        _run(task)
        time.sleep(seconds)


def _run(task: str) -> None:
    # An eager task logs its own failure, and the next turn tries again.
    app.tasks[task].apply()
    if settings.DATABASE_URL:
        connections.close_all()


def _exit_with_parent() -> None:
    """After kill -9, an orphan would keep the port from the next start."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
