"""Starts and stops throwaway Redis, PostgreSQL and other processes on loopback, for tests and benchmarks."""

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
# Using a name from core/moved.py is an error in a child process too.
_NO_OLD_NAMES = {"PYTHONWARNINGS": "error:Rookery has moved:DeprecationWarning"}


def find(name: str) -> str | None:
    """Return the path of a program, looking also where Debian keeps servers."""
    also_in = [*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"))), "/usr/sbin"]
    return shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *also_in]))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def eventually(check: Callable[[], T], seconds: float = 120) -> T:
    """Call `check` until it returns something true, and return that. Raise TimeoutError after `seconds`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"The check did not pass within {seconds} seconds.")
        time.sleep(0.1)
    return result


def environment(folder: Path, **variables: str) -> dict[str, str]:
    """Return the environment for an installation in `folder`, free of any real installation's settings."""
    settings = "ROOKERY_", "DJANGO_", "DATABASE_", "REDIS_URL", "EMAIL_URL"
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(settings)}
    return (
        inherited | NO_OUTSIDE_SITES | _NO_OLD_NAMES | {"ROOKERY_DATA_DIR": str(folder / "data"), **variables}
    )


class Process:
    """A program that runs for the length of a `with` block, and is then killed with its children."""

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
        super().__init__([_require_program("redis-server"), *options], folder / "redis.log", cwd=folder)

    def start(self) -> None:
        super().start()
        eventually(lambda: listens(self.port))


class PostgreSQL:
    def __init__(self, folder: Path, settings: Sequence[str]) -> None:
        self.folder, self.port = folder, free_port()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}"
        self._options = " ".join(["-p", str(self.port), "-h 127.0.0.1 -k", str(folder), *settings])

    def run(self, program: str, *arguments: str) -> None:
        # PostgreSQL refuses to run as root.
        as_user = [_require_program("runuser"), "-u", "postgres", "--"] if os.geteuid() == 0 else []
        path = Path(_require_program("initdb")).resolve().with_name(program)
        subprocess.run([*as_user, path, *arguments], cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start(self) -> None:
        self.run("pg_ctl", "-D", "data", "-l", "log", "-o", self._options, "-w", "start")

    def kill(self) -> None:
        """Stop the server as a crash would, so that the next start has to recover."""
        self.run("pg_ctl", "-D", "data", "-m", "immediate", "stop")


@contextmanager
def postgresql(
    *settings: str, initdb: Sequence[str] = ("-U", "postgres", "-A", "trust")
) -> Iterator[PostgreSQL]:
    """Yield a new, running cluster in a temporary folder."""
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
    """Set up Django in this process for the installation that `env` describes, and migrate its database."""
    import django
    from django.core.management import call_command

    os.environ.clear()
    os.environ.update(env, DJANGO_SETTINGS_MODULE="rookery.settings")
    django.setup()
    call_command("migrate", verbosity=0)


def _require_program(name: str) -> str:
    return find(name) or sys.exit(f"{name} is missing. On Debian: apt-get install postgresql redis-server")
