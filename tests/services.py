"""Real programs on loopback, started for a benchmark or a test and thrown away."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self, TypeVar

T = TypeVar("T")
ROOT = Path(__file__).parent.parent
MANAGE = [sys.executable, str(ROOT / "manage.py")]
CELERY = [sys.executable, "-m", "celery", "-A", "rookery"]
NO_OUTSIDE_SITES = {f"ROOKERY_{site}_URL": "http://127.0.0.1:1" for site in ("LICHESS", "CHESSCOM", "OGS")}


def find(name: str) -> str | None:
    also_in = [*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"))), "/usr/sbin"]
    return shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *also_in]))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def eventually(check: Callable[[], T], seconds: float = 120) -> T:
    deadline = time.monotonic() + seconds
    while not (result := check()):
        if time.monotonic() > deadline:
            raise TimeoutError("It never happened.")
        time.sleep(0.1)
    return result


def environment(folder: Path, **variables: str) -> dict[str, str]:
    """With none of the settings of a real installation on this machine."""
    ours = "ROOKERY_", "DJANGO_", "DATABASE_", "REDIS_URL", "EMAIL_URL"
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return inherited | NO_OUTSIDE_SITES | {"ROOKERY_DATA_DIR": str(folder / "data"), **variables}


class Process:
    """A program and its children. It runs while its `with` does."""

    def __init__(self, arguments: Sequence[str], log: Path, **options: Any) -> None:
        self.arguments, self.log, self.options = arguments, log, options

    def start(self) -> None:
        with self.log.open("a") as output:
            self.popen = subprocess.Popen(
                self.arguments, stdout=output, stderr=output, start_new_session=True, **self.options
            )

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self.kill()


class Redis(Process):
    def __init__(self, folder: Path, port: int | None = None) -> None:
        self.port = port or free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        options = "--port", str(self.port), "--bind", "127.0.0.1", "--save", ""
        super().__init__([_needed("redis-server"), *options], folder / "redis.log", cwd=folder)

    def start(self) -> None:
        super().start()
        eventually(lambda: listens(self.port))


class PostgreSQL:
    def __init__(self, folder: Path, settings: Sequence[str]) -> None:
        self.folder, self.port = folder, free_port()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}"
        self._options = " ".join(["-p", str(self.port), "-h 127.0.0.1 -k", str(folder), *settings])

    def run(self, program: str, *arguments: str) -> None:
        # It refuses to run as root.
        as_user = [_needed("runuser"), "-u", "postgres", "--"] if os.geteuid() == 0 else []
        path = Path(_needed("initdb")).resolve().with_name(program)
        subprocess.run([*as_user, path, *arguments], cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start(self) -> None:
        self.run("pg_ctl", "-D", "data", "-l", "log", "-o", self._options, "-w", "start")

    def kill(self) -> None:
        """As a crash would: the next start has to recover."""
        self.run("pg_ctl", "-D", "data", "-m", "immediate", "stop")


@contextmanager
def postgresql(
    *settings: str, initdb: Sequence[str] = ("-U", "postgres", "-A", "trust")
) -> Iterator[PostgreSQL]:
    with tempfile.TemporaryDirectory(prefix="rookery-pg-") as folder:
        if os.geteuid() == 0:
            shutil.chown(folder, "postgres")
        cluster = PostgreSQL(Path(folder), settings)
        cluster.run("initdb", "-D", "data", "-E", "UTF8", "--no-sync", *initdb)
        cluster.start()
        try:
            yield cluster
        finally:
            cluster.kill()


def become(env: dict[str, str]) -> None:
    """Make this process one of the installation's own, with its database migrated."""
    import django
    from django.core.management import call_command

    os.environ.clear()
    os.environ.update(env, DJANGO_SETTINGS_MODULE="rookery.settings")
    django.setup()
    call_command("migrate", verbosity=0)


def _needed(name: str) -> str:
    return find(name) or sys.exit(f"{name} is missing. On Debian: apt-get install postgresql redis-server")
