"""The `serve` command."""

import errno
import io
import os
import socket
from argparse import ArgumentParser
from functools import partial
from typing import Any

import segno
from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.http import HTTP1Settings
from granian.log import LogLevels

from accounts.host import has_host, make_setup_path
from core.commands import DatabaseCommand
from rookery import demo
from rookery.environment import DEFAULT_PORT
from rookery.operations import lan, web_process
from rookery.operations.gateway import CLIENT_SECONDS

EVERY_ADDRESS = "0.0.0.0"
# For each web process. Idle connections count too.
_MOST_CONNECTIONS = 4096
# On Windows, `os.strerror` does not know the errors of sockets.
_PORT_FAULTS = {errno.EADDRINUSE: "Address already in use", errno.EACCES: "Permission denied"}


class Command(DatabaseCommand):
    help = "Migrate the database and serve the site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=DEFAULT_PORT, metavar="N")
        parser.add_argument(
            "--bind",
            metavar="ADDRESS",
            help="listen here, for a proxy on another machine or to choose the address of --lan",
        )
        parser.add_argument(
            "--workers", type=int, default=1, metavar="N", help="web processes; more need Redis"
        )
        parser.add_argument("--lan", action="store_true", help="let phones on the same network in")
        parser.add_argument(
            "--demo", action="store_true", help="serve a made-up Castle, apart from real data"
        )

    def prepare(self, **options: Any) -> None:
        port = options["port"]
        self.address = options["bind"] or (EVERY_ADDRESS if options["lan"] else "127.0.0.1")
        if not 1 <= options["workers"] <= (64 if settings.REDIS_URL else 1):
            raise CommandError("--workers takes a number from 1 to 64, and more than 1 needs REDIS_URL.")
        _require_free(self.address, port)
        self.lan_addresses = _open_to_lan(self.address, port) if options["lan"] else []
        if options["demo"]:
            _delete_last_demo()
        super().prepare(**options)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["demo"]:
            demo.populate()
        self._announce(options["port"])
        # Where the serving process is forked, it must not inherit a connection.
        connection.close()
        if close_pool := getattr(connection, "close_pool", None):
            close_pool()
        Granian(
            "rookery.wsgi:application",
            address=self.address,
            port=options["port"],
            interface=Interfaces.ASGINL,
            # Telling HTTP/2 from HTTP/1 has no deadline, and browsers speak it only over TLS.
            http=HTTPModes.http1,
            http1_settings=HTTP1Settings(header_read_timeout=1000 * CLIENT_SECONDS),
            websockets=False,
            backlog=_MOST_CONNECTIONS,
            backpressure=_MOST_CONNECTIONS,
            workers=options["workers"],
            respawn_failed_workers=True,
            log_level=LogLevels.error,
            workers_kill_timeout=5,
        ).serve(target_loader=partial(web_process.load_site, most_connections=_MOST_CONNECTIONS))

    def _announce(self, port: int) -> None:
        local_url = f"http://{self.address if self.address in self.lan_addresses else '127.0.0.1'}:{port}"
        url = local_url if self.lan_addresses else settings.PUBLIC_URL or local_url
        say = self.stdout.write
        say(f"Rookery is at {url}/" + ("" if url == local_url else f", and listens on port {port}"))
        if self.lan_addresses:
            chosen, *others = self.lan_addresses
            lan_url, code = f"http://{chosen}:{port}/", io.StringIO()
            segno.make_qr(lan_url).terminal(code, compact=True)
            say(f"Phones on this network: {lan_url}")
            say(code.getvalue())
            if others:
                say(f"If they cannot reach it, add --bind with another of its addresses: {', '.join(others)}")
        if settings.DEMO:
            say("This is a demo. Its data is made up, kept apart from yours, and made afresh at each start.")
        else:
            say(f"Data is kept in {settings.DATA_DIR}")
            if not has_host():
                link = url + make_setup_path()
                say(f"\nOpen this link to make the host's account and your Castle:\n  {link}\n")
        self.stdout.flush()


def _require_free(address: str, port: int) -> None:
    """Raise CommandError if the port is taken. Granian would share it with another Granian in silence."""
    if not 0 < port < 2**16:
        raise CommandError("--port takes a number from 1 to 65535.")
    try:
        socket.create_server((address, port)).close()
    except OSError as error:
        if cause := _PORT_FAULTS.get(error.errno or 0):
            raise CommandError(
                f"Cannot listen on port {port}: {cause}. Choose another with --port."
            ) from error
        raise CommandError(
            f"Cannot listen on {address}. --bind takes an IPv4 address of this machine."
        ) from error


def _open_to_lan(bound: str, port: int) -> list[str]:
    """Allow this computer's addresses as host names, and return them. Links use the first."""
    addresses = lan.find_addresses()
    if not addresses:
        raise CommandError(
            "This computer is on no network. Join the Wi-Fi or start a hotspot, then try again."
        )
    if bound in addresses:
        addresses = [bound]
    settings.PUBLIC_URL = settings.PUBLIC_URL or f"http://{addresses[0]}:{port}"
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, *addresses]
    # A forked process inherits the settings. A spawned one, as on Windows and macOS, reads them afresh.
    os.environ.update(ROOKERY_URL=settings.PUBLIC_URL, ROOKERY_ALLOWED_HOSTS=" ".join(settings.ALLOWED_HOSTS))
    return addresses


def _delete_last_demo() -> None:
    if not settings.DEMO:
        raise CommandError('Start the demo with "rookery serve --demo", which keeps it apart from real data.')
    for file in settings.DATA_DIR.glob("*.sqlite3*"):
        file.unlink()
