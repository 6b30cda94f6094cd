"""Clients that stall hold up nobody, and each is dropped at its deadline."""

import socket
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import psutil
import pytest

from tests.processes import serving
from tests.services import ROOT, eventually

# `serve`, with a shorter deadline and a static file that is too large for the kernel's buffers.
IMPATIENT = """
import multiprocessing, rookery.cli, rookery.operations.gateway, rookery.settings

multiprocessing.set_start_method("fork")
rookery.operations.gateway.CLIENT_SECONDS = {seconds}
rookery.settings.STATICFILES_DIRS.append("{folder}")
rookery.cli.main()
"""
POST = b"POST /sign-in/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"
CHUNKED_POST = b"POST /sign-in/ HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n"
STALLS = {
    "says nothing": b"",
    "stops in its headers": b"GET / HTTP/1.1\r\nHost: loc",
    "sends no body": POST % 100,
    "stops in its body": POST % 100 + b"login=",
    "stops in a body that is too large": POST % 10**9 + b"login=",
    "stops between chunks": CHUNKED_POST + b"1\r\na\r\n",
    "never reads a page": b"GET /sign-in/ HTTP/1.1\r\nHost: localhost\r\n\r\n",
    "never reads a download": b"GET /static/large.bin HTTP/1.1\r\nHost: localhost\r\n\r\n",
}


def serve_with_deadline(folder, seconds):
    (static := folder / "static").mkdir()
    (static / "large.bin").write_bytes(bytes(8_000_000))
    (launcher := folder / "impatient.py").write_text(IMPATIENT.format(seconds=seconds, folder=static))
    return serving(folder, launcher=[sys.executable, str(launcher)], PYTHONPATH=str(ROOT))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serve_with_deadline(tmp_path_factory.mktemp("impatient"), 2) as site:
        yield site


def connect(site, first_bytes):
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    client.settimeout(60)
    client.connect(("127.0.0.1", site.port))
    client.sendall(first_bytes)
    return client


def count_held(site, clients):
    """Return how many of these clients the server has an open connection to."""
    (web,) = psutil.Process(site.process.pid).children()
    ports = {each.raddr.port for each in web.net_connections() if each.raddr}
    return sum(each.getsockname()[1] in ports for each in clients)


def test_twenty_clients_stalled_in_each_way_hold_up_nobody(tmp_path):
    with serve_with_deadline(tmp_path, 600) as site, ExitStack() as stack:
        stalled = [stack.enter_context(connect(site, each)) for each in STALLS.values() for _ in range(20)]
        eventually(lambda: count_held(site, stalled) == len(stalled))

        olga = site.sign_up()

        for path in "/healthz", "/static/rookery/rookery.css", "/?version=0", "/api/v1/castles/rooks/":
            assert olga.get(path).status_code == 200
        assert count_held(site, stalled) == len(stalled)


@pytest.mark.parametrize("stall", STALLS)
def test_a_stalled_client_is_dropped(site, stall):
    if stall == "never reads a download" and not psutil.LINUX:
        pytest.skip("Only Linux has this deadline")
    with connect(site, STALLS[stall]) as client:
        eventually(lambda: count_held(site, [client]) == 1)
        eventually(lambda: count_held(site, [client]) == 0, seconds=60)


def test_a_body_that_trickles_in_gets_408(site):
    with connect(site, POST % 100_000) as client:
        client.settimeout(0.2)

        def send_a_byte_and_listen():
            with suppress(TimeoutError):
                return client.recv(12)
            client.sendall(b"a")
            return None

        assert eventually(send_a_byte_and_listen) == b"HTTP/1.1 408"


def test_a_body_that_is_too_large_gets_413_before_it_is_sent(site):
    with connect(site, POST % 10**9) as client:
        assert client.recv(12) == b"HTTP/1.1 413"


def test_a_client_that_sends_everything_before_it_reads_is_told_the_limit(tmp_path):
    with serving(tmp_path) as site:
        # With a length, and in chunks.
        for body in bytes(52_000_000), (bytes(1_000_000) for _ in range(52)):
            page = site.client().post("/c/rooks/import/", content=body)
            assert (page.status_code, "at most 50 MB" in page.text) == (413, True)


def test_the_health_check_answers_while_every_thread_waits_to_write(tmp_path):
    with serving(tmp_path) as site, ThreadPoolExecutor(8) as phones:
        olga = site.sign_up()
        with closing(sqlite3.connect(tmp_path / "data" / "rookery.sqlite3", timeout=30)) as writer:
            writer.execute("BEGIN IMMEDIATE")
            members = "/api/v1/castles/rooks/members/"
            taps = [phones.submit(olga.post, members, json={"name": f"Pat {n}"}) for n in range(8)]
            for _check in range(20):
                assert site.client().get("/healthz").json()["status"] == "ok"
            assert not any(each.done() for each in taps)
        assert {each.result().status_code for each in taps} == {201}
