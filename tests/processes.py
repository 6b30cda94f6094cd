"""Real programs on loopback, started for a test and thrown away."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

ROOT = Path(__file__).parent.parent
MANAGE = [sys.executable, str(ROOT / "manage.py")]
NO_OUTSIDE_SITES = {f"ROOKERY_{site}_URL": "http://127.0.0.1:1" for site in ("LICHESS", "CHESSCOM", "OGS")}
QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


def program(name, package, also_in=()):
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, also_in)]))
    if found is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"{name} is missing. On Debian: apt-get install {package}")
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(check, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.1)
    return result


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def environment(folder, **variables):
    ours = "ROOKERY_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL"
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return inherited | NO_OUTSIDE_SITES | {"ROOKERY_DATA_DIR": str(folder / "data"), **variables}


def run(*arguments, env, launcher=MANAGE):
    return subprocess.run(
        [*launcher, *map(str, arguments)], env=env, capture_output=True, text=True, timeout=120
    )


@contextmanager
def running(arguments, log, **options):
    with log.open("a") as output:
        process = subprocess.Popen(arguments, stdout=output, stderr=output, start_new_session=True, **options)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Site:
    def __init__(self, process, port, log):
        self.process, self.port, self.log = process, port, log
        self.url = f"http://127.0.0.1:{port}"

    def client(self, **options):
        return httpx.Client(base_url=self.url, trust_env=False, follow_redirects=True, timeout=30, **options)

    def is_up(self):
        assert self.process.poll() is None, self.log.read_text()
        return listens(self.port) and self.client().get("/healthz").status_code == 200

    def setup_link(self):
        return re.search(r"http://\S+/setup/\S+", self.log.read_text())[0]


@contextmanager
def serving(folder, *flags, launcher=MANAGE, **variables):
    port = free_port()
    log = folder / f"serve-{port}.log"
    arguments = [*launcher, "serve", "--port", str(port), *flags]
    with running(arguments, log, env=environment(folder, **variables), cwd=folder) as process:
        site = Site(process, port, log)
        eventually(site.is_up)
        yield site
    assert "Traceback" not in log.read_text(), log.read_text()


def submit(client, page, action=None, **fields):
    """Fill in a page's form as a browser would."""
    page = client.get(page)
    return client.post(
        action or page.url, data={"csrfmiddlewaretoken": client.cookies["csrftoken"], **fields}
    )
