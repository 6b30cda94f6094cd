"""Short, seeded turns of benchmarks/faults.py."""

import subprocess
import sys

from tests.processes import program
from tests.services import ROOT


def faults(*flags):
    command = [sys.executable, "-m", "benchmarks.faults", *flags]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)


def hosted(*flags):
    program("initdb", "postgresql"), program("redis-server", "redis-server")
    return faults(*flags)


def test_the_hosted_stack_loses_and_doubles_nothing():
    done = hosted("--requests", "300", "--kills", "5", "--outages", "1")
    assert done.returncode == 0, done.stderr
    for each in "PostgreSQL restarts: 1", "web kills: 2", "worker kills: 1", "long-work kills: 2", "a replay":
        assert each in done.stdout


def test_the_run_fails_without_the_pool_lock():
    done = hosted("--requests", "4000", "--kills", "0", "--outages", "0", "--without-lock")
    assert (done.returncode, "differ from a replay" in done.stderr) == (1, True), done.stdout + done.stderr


def test_the_embedded_server_loses_and_doubles_nothing():
    done = faults("--embedded", "--requests", "200", "--kills", "5")
    assert done.returncode == 0, done.stderr
    assert all(each in done.stdout for each in ("web kills: 3", "long-work kills: 2", "imports: "))
