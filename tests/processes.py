"""Runs Rookery's commands and its server as real processes, for a test."""

import os
import re
import subprocess
from contextlib import contextmanager

import httpx
import psutil
import pytest

from tests.services import MANAGE, Process, environment, eventually, find, free_port, listens

QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


def program(name, package):
    """Return the path of a program. If it is missing, skip the test, or fail it in CI."""
    found = find(name)
    if found is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"{name} is missing. On Debian: apt-get install {package}")
    return found


def run(*arguments, env, launcher=MANAGE):
    """Run a management command in a new process, and return the finished process."""
    return subprocess.run(
        [*launcher, *map(str, arguments)], env=env, capture_output=True, text=True, timeout=120
    )


class Site:
    """A running `rookery serve`."""

    def __init__(self, process, port, log):
        self.process, self.port, self.log = process, port, log
        self.url = f"http://127.0.0.1:{port}"

    def client(self, **options):
        return httpx.Client(base_url=self.url, trust_env=False, follow_redirects=True, timeout=30, **options)

    def is_up(self):
        assert self.process.poll() is None, self.log.read_text()
        return listens(self.port) and self.client().get("/healthz").status_code == 200

    def list_processes(self):
        """Return every process below `serve`: the one that serves, and those for long work."""
        return psutil.Process(self.process.pid).children(recursive=True)

    def sign_up(self, name="Olga"):
        """Return an API client of a new account, which organizes the Castle "rooks"."""
        details = {"name": name, "username": name.lower(), "password": "a-long-test-password"}
        token = self.client().post("/api/v1/auth/sign-up/", json=details).json()["token"]
        client = self.client(headers={"Authorization": f"Bearer {token}"})
        client.post("/api/v1/castles/", json={"name": "Rooks"}).raise_for_status()
        return client

    def setup_link(self):
        return re.search(r"http://\S+/setup/\S+", self.log.read_text())[0]


@contextmanager
def serving(folder, *flags, launcher=MANAGE, **variables):
    """Yield a Site once it is healthy. Afterwards, fail if its log holds a traceback."""
    port = free_port()
    log = folder / f"serve-{port}.log"
    arguments = [*launcher, "serve", "--port", str(port), *flags]
    with Process(arguments, log, env=environment(folder, **variables), cwd=folder) as process:
        site = Site(process.popen, port, log)
        eventually(site.is_up)
        yield site
    assert "Traceback" not in log.read_text(), log.read_text()


def submit(client, page, action=None, **fields):
    """Open a page for its CSRF cookie, then post these fields to `action` or to the page itself."""
    page = client.get(page)
    return client.post(
        action or page.url, data={"csrfmiddlewaretoken": client.cookies["csrftoken"], **fields}
    )
