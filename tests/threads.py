"""Runs code in other threads, each with its own database connection, for tests of races and locks."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from django.db import connection

from ratings.locks import lock_pool


def in_thread(work):
    """Start `work` in a thread with its own database connection, and return its Future."""

    def run():
        try:
            return work()
        finally:
            connection.close()

    return ThreadPoolExecutor(1).submit(run)


def at_once(*works):
    """Start the functions at the same moment, each in its own thread, and return their results."""
    start = threading.Barrier(len(works))

    def wait_and_run(work):
        start.wait()
        return work()

    running = [in_thread(partial(wait_and_run, work)) for work in works]
    return [each.result(timeout=60) for each in running]


@contextmanager
def worker_away(discipline="chess"):
    """Hold the pool's lock in another thread, so that changes stay pending during the block."""
    held, done = threading.Event(), threading.Event()

    def hold():
        with lock_pool(discipline, wait=True):
            held.set()
            done.wait()

    holder = in_thread(hold)
    assert held.wait(30)
    try:
        yield
    finally:
        done.set()
        holder.result()
