import errno
import io
import ipaddress
import os
import shutil
import socket
import sys
from argparse import ArgumentParser
from typing import Any

import ifaddr
import segno
from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from accounts.commands import DatabaseCommand
from accounts.hosting import has_host, setup_path
from rookery import demo, embedded
from rookery.environment import DEMO_VARIABLE

EVERY_ADDRESS = "0.0.0.0"
_LAN_VARIABLE = "ROOKERY_LAN_URL"
_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "tun", "utun", "wg")


class Command(DatabaseCommand):
    help = "Migrate the database and serve the site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, metavar="N")
        parser.add_argument("--bind", metavar="ADDRESS", help="listen here, for a proxy on another machine")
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
        wanted: dict[str, str] = {}
        if options["lan"] and _LAN_VARIABLE not in os.environ:
            wanted |= _lan_environment(port)
        if options["demo"] and not settings.DEMO:
            folder = settings.DATA_DIR / "demo" / str(port)
            shutil.rmtree(folder, ignore_errors=True)
            wanted[DEMO_VARIABLE] = str(folder)
        if wanted:
            # The settings are read already, and these flags change them.
            os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | wanted)
        super().prepare(**options)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["demo"]:
            demo.populate()
        self._announce(options["port"], os.environ[_LAN_VARIABLE] if options["lan"] else None)
        # The serving process is forked, and must not inherit a connection.
        connection.close()
        if close_pool := getattr(connection, "close_pool", None):
            close_pool()
        Granian(
            "rookery.wsgi:application",
            address=self.address,
            port=options["port"],
            interface=Interfaces.WSGI,
            workers=options["workers"],
            respawn_failed_workers=True,
            blocking_threads=4,
            log_level=LogLevels.error,
            workers_kill_timeout=5,
        ).serve(target_loader=embedded.load_site)

    def _announce(self, port: int, lan_url: str | None) -> None:
        local_url = f"http://127.0.0.1:{port}"
        url = local_url if lan_url else settings.PUBLIC_URL or local_url
        say = self.stdout.write
        say(f"Rookery is at {url}/" + ("" if url == local_url else f", and listens on port {port}"))
        if lan_url:
            code = io.StringIO()
            segno.make_qr(f"{lan_url}/").terminal(code, compact=True)
            say(f"Phones on this network: {lan_url}/")
            say(code.getvalue())
        if settings.DEMO:
            say("This is a demo. Its data is made up, kept apart from yours, and made afresh at each start.")
        else:
            say(f"Data is kept in {settings.DATA_DIR}")
            if not has_host():
                say(f"\nOpen this link to make the host's account and your Castle:\n  {url}{setup_path()}\n")
        self.stdout.flush()


def _require_free(address: str, port: int) -> None:
    """Granian shares a port with another Granian without complaint."""
    if not 0 < port < 2**16:
        raise CommandError("--port takes a number from 1 to 65535.")
    try:
        socket.create_server((address, port)).close()
    except OSError as error:
        if error.errno not in (errno.EADDRINUSE, errno.EACCES):
            raise CommandError(
                f"Cannot listen on {address}. --bind takes an IPv4 address of this machine."
            ) from error
        cause = os.strerror(error.errno)
        raise CommandError(f"Cannot listen on port {port}: {cause}. Choose another with --port.") from error


def _lan_environment(port: int) -> dict[str, str]:
    found = [
        (adapter.nice_name.startswith(_VIRTUAL_ADAPTERS), not address.is_private, str(address))
        for adapter in ifaddr.get_adapters()
        for address in (ipaddress.ip_address(each.ip) for each in adapter.ips if isinstance(each.ip, str))
        if not address.is_loopback
    ]
    if not found:
        raise CommandError(
            "This computer is on no network. Join the Wi-Fi or start a hotspot, then try again."
        )
    addresses = [
        address for *_rank, address in sorted(found, key=lambda each: (each[2].startswith("169.254."), each))
    ]
    url = f"http://{addresses[0]}:{port}"
    return {
        _LAN_VARIABLE: url,
        "ROOKERY_URL": os.environ.get("ROOKERY_URL") or url,
        "ROOKERY_ALLOWED_HOSTS": " ".join([os.environ.get("ROOKERY_ALLOWED_HOSTS", ""), *addresses]),
    }
