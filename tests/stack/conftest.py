import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.processes import free_port, program


@pytest.fixture(scope="session")
def postgresql():
    """The address of a new cluster, without a database's name."""
    initdb = program("initdb", "postgresql", also_in=sorted(Path("/usr/lib/postgresql").glob("*/bin")))
    pg_ctl, folder, port = (
        Path(initdb).with_name("pg_ctl"),
        tempfile.mkdtemp(prefix="rookery-pg-"),
        free_port(),
    )
    as_user = []
    if os.geteuid() == 0:
        # PostgreSQL refuses to run as root.
        shutil.chown(folder, "postgres")
        as_user = [program("runuser", "util-linux", also_in=["/usr/sbin"]), "-u", "postgres", "--"]

    def run(*arguments):
        subprocess.run([*as_user, *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL)

    run(initdb, "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync")
    options = f"-p {port} -h 127.0.0.1 -k {folder} -c fsync=off"
    run(pg_ctl, "-D", "data", "-l", "log", "-o", options, "-w", "start")
    yield f"postgres://postgres@127.0.0.1:{port}"
    run(pg_ctl, "-D", "data", "-m", "immediate", "stop")
    shutil.rmtree(folder)
