"""A real server whose disk fills up, and then has space again."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import psutil
import psycopg
import pytest

from tests.processes import run, serving
from tests.services import environment, eventually


@pytest.fixture
def small_disk():
    with tempfile.TemporaryDirectory(prefix="rookery-disk-") as folder:
        if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=40m", "tmpfs", folder]).returncode:
            pytest.skip("Mounting a small disk needs root, on Linux.")
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk):
    with suppress(OSError), (disk / "ballast").open("wb", buffering=0) as ballast:
        while ballast.write(bytes(1_000_000)):
            pass
    yield
    (disk / "ballast").unlink()


@contextmanager
def file_size_limit(site):
    """Past this size, which only the log stays under, the server's writes fail."""
    processes = site.list_processes()
    for each in processes:
        each.rlimit(psutil.RLIMIT_FSIZE, (8000, psutil.RLIM_INFINITY))
    yield
    for each in processes:
        each.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY, psutil.RLIM_INFINITY))


def fail_and_recover(site, fault, code, cause):
    """Enter games until one fails for this cause, end the fault, and check that each is there once."""
    olga = site.sign_up()
    pat, quin = (
        olga.post("/api/v1/castles/rooks/members/", json={"name": name}).json()["player"]["id"]
        for name in ("Pat", "Quin")
    )

    def enter_game(number):
        game = {"castle": "rooks", "first": pat, "second": quin, "result": "1-0", "rematch_of": 10**9}
        return olga.post("/api/v1/games/", json=game, headers={"Idempotency-Key": str(number)})

    assert enter_game(1).status_code == 201
    with fault:
        eventually(lambda: olga.get("/healthz").status_code == 503)
        # A few may fit in space that the database's files have already.
        last, refusal = next((n, reply) for n in count(2) if (reply := enter_game(n)).status_code != 201)
        for reply in refusal, olga.get("/healthz"):
            assert (reply.status_code, reply.json()["code"], cause in reply.text) == (503, code, True)
        assert olga.get("/api/v1/games/").json()["count"] == last - 1
    assert cause in site.log.read_text()

    eventually(lambda: enter_game(last).status_code == 201)
    eventually(lambda: olga.get("/healthz").status_code == 200)
    eventually(lambda: "rookery_pending_changes 0.0" in olga.get("/metrics").text)
    assert olga.get("/api/v1/games/").json()["count"] == last


def test_sqlite_on_a_full_disk(tmp_path, small_disk):
    variables = {"ROOKERY_DATA_DIR": str(small_disk / "data")}
    with serving(tmp_path, **variables) as site:
        fail_and_recover(site, filled(small_disk), "disk_full", "its disk is full")
    assert run("verify_ratings", env=environment(tmp_path, **variables)).returncode == 0


@pytest.mark.skipif(not psutil.LINUX, reason="Only Linux sets the limits of another process")
def test_sqlite_past_a_limit_on_the_size_of_files(tmp_path):
    with serving(tmp_path) as site:
        fail_and_recover(site, file_size_limit(site), "disk_error", "a disk quota is used up")
    assert run("verify_ratings", env=environment(tmp_path)).returncode == 0


def test_postgresql_on_a_full_disk(tmp_path, small_disk, postgresql):
    (folder := small_disk / "tables").mkdir()
    if os.geteuid() == 0:
        shutil.chown(folder, "postgres")
    with psycopg.connect(postgresql, autocommit=True) as admin:
        admin.execute(f"CREATE TABLESPACE small LOCATION '{folder}'")
        admin.execute("CREATE DATABASE on_small TABLESPACE small")
        try:
            with serving(tmp_path, DATABASE_URL=f"{postgresql}/on_small") as site:
                fail_and_recover(site, filled(small_disk), "disk_full", "its disk is full")
        finally:
            admin.execute("DROP DATABASE on_small WITH (FORCE)")
            admin.execute("DROP TABLESPACE small")


def test_postgresql_that_has_been_made_read_only(tmp_path, database_url):
    @contextmanager
    def read_only():
        with psycopg.connect(database_url, autocommit=True) as admin:
            admin.execute("SET default_transaction_read_only = off")
            admin.execute("ALTER SYSTEM SET default_transaction_read_only = on")
            admin.execute("SELECT pg_reload_conf()")
            try:
                yield
            finally:
                admin.execute("ALTER SYSTEM RESET default_transaction_read_only")
                admin.execute("SELECT pg_reload_conf()")

    with serving(tmp_path, DATABASE_URL=database_url) as site:
        fail_and_recover(site, read_only(), "read_only", "its data is read-only")


def test_an_upload_that_cannot_be_kept_gets_a_page_that_says_why(tmp_path, small_disk):
    with serving(tmp_path, TMPDIR=str(small_disk)) as site:
        page = site.client().post("/c/rooks/import/", files={"file": bytes(45_000_000)})
        assert (page.status_code, "its disk is full" in page.text) == (503, True)
        eventually(site.is_up)
