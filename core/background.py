"""Starts Celery tasks by their dotted path: through Redis, or on threads of this process when there is none.

A task's work is always in rows that it reads, so a lost or doubled start costs only time.
"""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, wait

from django.conf import settings
from django.db import connections
from django.utils.module_loading import import_string
from kombu.exceptions import OperationalError
from redis import RedisError

logger = logging.getLogger(__name__)

# Long enough for a new game to be rated before its page is drawn. Longer work goes on without the request.
_WAIT_SECONDS = 0.5


class TaskThreads:
    """Stands in for Celery's worker and beat in a web process that has no Redis."""

    def __init__(self) -> None:
        self.is_started = False
        # One thread for each task that is woken, so that pairing a Swiss delays no rating.
        self._executors = defaultdict[str, ThreadPoolExecutor](lambda: ThreadPoolExecutor(1))

    def start(self, seconds_by_task: Mapping[str, float]) -> None:
        """Repeat each task at its interval. Each has its own thread, so that a slow one delays no other."""
        self.is_started = True
        for task, seconds in seconds_by_task.items():
            threading.Thread(target=_repeat_task, args=(task, seconds), daemon=True).start()

    def run(self, task: str) -> None:
        wait([self._executors[task].submit(run_task, task)], timeout=_WAIT_SECONDS)


task_threads = TaskThreads()


def wake_task(task: str) -> None:
    """Have a periodic task run now. If Redis is down, it runs at its next turn instead."""
    if task_threads.is_started:
        task_threads.run(task)
        return
    try:
        import_string(task).delay()
    except (OperationalError, RedisError) as error:
        logger.warning("Could not wake %s, so its next turn will do this work: %s", task, error)


def _repeat_task(task: str, seconds: float) -> None:
    while True:
        run_task(task)
        time.sleep(seconds)


def run_task(task: str) -> None:
    # `apply` logs a failure instead of raising it, and the next turn tries again.
    import_string(task).apply()
    if settings.DATABASE_URL:
        connections.close_all()
