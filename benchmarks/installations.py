"""Throwaway installations for the benchmarks, and how they report times."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from math import ceil
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

import psutil
import yaml

from tests import services
from tests.services import CELERY, MANAGE, Process, eventually, free_port, listens

T = TypeVar("T")
_COMPOSE = yaml.safe_load((services.ROOT / "docker-compose.yml").read_text())["services"]


class Installation:
    """One that this process belongs to. Hosted, it has the settings and processes of docker-compose.yml."""

    def __init__(self, stack: ExitStack, variables: dict[str, str], *, is_hosted: bool) -> None:
        self._stack, self._is_hosted = stack, is_hosted
        self._folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if is_hosted:
            database = stack.enter_context(services.postgresql(*_COMPOSE["db"]["command"][1:]))
            broker = stack.enter_context(services.Redis(self._folder))
            variables = variables | {"DATABASE_URL": f"{database.url}/postgres", "REDIS_URL": broker.url}
        self._env = services.environment(self._folder, **variables)
        services.become(self._env)

    def fill(self, *size: int) -> None:
        """Store and rate a made-up federation. `size` is passed to `federation.generate`."""
        from django.utils import timezone

        from benchmarks import federation, recalculating
        from ratings.models import Verification

        federation.generate(*size)
        recalculating.rebuild()
        # Or the nightly task would begin at once, in the middle of a measurement.
        Verification("chess", timezone.now(), passed=True).save()
        self.vacuum()

    def vacuum(self) -> None:
        """Do what autovacuum would have done over the years."""
        from django.db import connection

        if self._is_hosted:
            with connection.cursor() as cursor:
                cursor.execute("VACUUM ANALYZE")
                cursor.execute("CHECKPOINT")

    def serve(self) -> int:
        """Start the site, and return its port."""
        port, workers = free_port(), "2" if self._is_hosted else "1"
        self._server = self._start([*MANAGE, "serve", "--port", str(port), "--workers", workers])
        eventually(lambda: listens(port))
        return port

    def start_workers(self) -> None:
        for name in "worker", "long-worker", "beat":
            self._start([*CELERY, *_COMPOSE[name]["command"][3:]])

    def count_cpu_seconds(self) -> float:
        """Return the CPU time that `serve` and all of its processes have used."""
        server = psutil.Process(self._server.popen.pid)
        return float(sum(sum(each.cpu_times()[:2]) for each in (server, *server.children(recursive=True))))

    def read_log(self) -> str:
        return (self._folder / "log").read_text()

    def _start(self, arguments: list[str]) -> Process:
        return self._stack.enter_context(Process(arguments, self._folder / "log", env=self._env))


@contextmanager
def install(variables: dict[str, str] | None = None, *, is_hosted: bool = False) -> Iterator[Installation]:
    with ExitStack() as stack:
        yield Installation(stack, variables or {}, is_hosted=is_hosted)


def run_in_new_process(measure: Callable[..., T], *arguments: Any) -> T:
    """Return what `measure` returns. A process can belong to only one installation."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(measure, *arguments).result()


def percentile(seconds: Sequence[float], share: int) -> float:
    """Return it in milliseconds."""
    return 1000 * sorted(seconds)[ceil(len(seconds) * share / 100) - 1]
