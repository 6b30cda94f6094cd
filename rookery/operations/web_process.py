"""Starts the process that serves: the gateway and, when there is no Redis, the background tasks."""

import gc
import multiprocessing
import os
import sys
import threading
from contextlib import suppress

from django.conf import settings
from django.urls import get_resolver

from core.background import task_threads
from rookery.operations.gateway import Gateway
from rookery.operations.long_work import start_long_work

# A thread that comes back from a query waits this long for the interpreter if another is drawing a page.
# At Python's default of 5 ms, a tap's twenty queries would wait 100 ms.
_SWITCH_SECONDS = 0.0005


def load_site(target: str, *, most_connections: int) -> Gateway:
    """Return the application to serve. Granian calls this in each process that serves."""
    from rookery.wsgi import application

    # Import the views now, so that the first visitor does not wait for it.
    get_resolver().reverse_dict  # noqa: B018
    # Otherwise each full garbage collection walks all imported code, and stops every request for 0.1 s.
    gc.freeze()
    sys.setswitchinterval(_SWITCH_SECONDS)
    _allow_open_files(2 * most_connections)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if not settings.REDIS_URL:
        task_threads.start(settings.QUICK_TASKS)
        start_long_work()
    return Gateway(application)


def _allow_open_files(count: int) -> None:
    """Each phone keeps a connection open, and macOS allows a process 256 by default. Windows has no limit."""
    with suppress(ImportError, ValueError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = count if hard == resource.RLIM_INFINITY else min(count, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _exit_with_parent() -> None:
    """End when `serve` does. After kill -9, an orphan would keep the port from the next start."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
