"""Runs long tasks and pushes when there is no Redis: in low-priority processes under the web process.

A process runs its tasks one at a time. With threads, a task that held SQLite's write lock would have to
wait for the interpreter while another computed, and every tap would wait with it.
"""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from pathlib import Path

import django
from django.conf import settings

from core.background import run_task

logger = logging.getLogger(__name__)

_RESTART_SECONDS = 1
_LOWEST_PRIORITY = 19


def start_long_work() -> None:
    """Start a process for each group of tasks, and start it again whenever it dies."""
    for tasks in settings.TASKS_BY_PROCESS:
        threading.Thread(target=_keep_running, args=(list(tasks),), daemon=True).start()


def _keep_running(tasks: Sequence[str]) -> None:
    while True:
        try:
            status = _run_process(tasks)
        except OSError as error:
            logger.warning("A process for long work could not be started, and is tried again: %s", error)
        else:
            logger.warning("A process for long work ended with status %d, and is started again.", status)
        time.sleep(_RESTART_SECONDS)


def _run_process(tasks: Sequence[str]) -> int:
    """Return the exit status of a new process that runs these tasks."""
    # A checkout that is not installed is on the path only because manage.py is in it.
    path = [str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])]
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, *tasks],
        stdin=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(path)},
        creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),
    ) as process:
        return process.wait()


def _exit_with_web_process() -> None:
    """The pipe on standard input closes when the web process ends, even by kill -9."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def _run_in_turn(tasks: Sequence[str]) -> None:
    due = dict.fromkeys(tasks, 0.0)
    while True:
        task = min(due, key=due.__getitem__)
        time.sleep(max(due[task] - time.monotonic(), 0))
        run_task(task)
        due[task] = time.monotonic() + settings.PERIODIC_TASKS[task]


if __name__ == "__main__":
    # Ctrl-C reaches every process of the terminal. This one ends when the web process has.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(_LOWEST_PRIORITY)
    threading.Thread(target=_exit_with_web_process, daemon=True).start()
    django.setup()
    _run_in_turn(sys.argv[1:])
