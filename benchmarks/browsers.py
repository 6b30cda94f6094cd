"""Stand-ins for the browsers in a room. They poll as live.js does, and tap as outbox.js does."""

import json
import re
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from html import unescape
from http.client import HTTPConnection, HTTPException
from http.cookies import SimpleCookie
from random import random
from threading import Event, Thread
from urllib.parse import urlencode

from django.conf import settings
from django.test import Client

from accounts.models import Player

POLL_SECONDS, _SLOWEST_POLL_SECONDS, _BUSY_SHARE = 3, 15, 1 / 3
# outbox.js gives up on a tap after this long.
_TIMEOUT_SECONDS = 10


class Browser:
    """One live page. It uses `http.client`, which takes the least from the cores that it shares."""

    def __init__(self, port: int, path: str, player: Player | None = None) -> None:
        self.port, self.path, self.player = port, path, player
        self.page, self.version, self.drawn_at = "", "", 0.0
        self.failed_polls = 0
        self.language = settings.LANGUAGE_CODE
        self._cookies: dict[str, str] = {}
        self._idle: list[HTTPConnection] = []
        if player and player.user:
            (client := Client()).force_login(player.user)
            self._cookies[settings.SESSION_COOKIE_NAME] = client.cookies[settings.SESSION_COOKIE_NAME].value

    def load(self, query: str = "") -> int:
        """Fetch the page, keep it if it has changed, and return the status."""
        status, body, version = self._send("GET", self.path + query, {"HX-Request": "true"} if query else {})
        if status == 200:
            self.page, self.version, self.drawn_at = body, version, time.perf_counter()
        return status

    def keep_polling(self, until: Event) -> None:
        pause = POLL_SECONDS * random()
        while not until.wait(pause):
            began, status = time.perf_counter(), 0
            with suppress(OSError, HTTPException):
                status = self.load(f"?version={self.version}")
            self.failed_polls += status not in (200, 204)
            took = time.perf_counter() - began if status in (200, 204) else 0
            pause = min(max(POLL_SECONDS, took / _BUSY_SHARE), _SLOWEST_POLL_SECONDS)

    def find_form(self, action: str) -> tuple[str, dict[str, str]] | None:
        """Return the address and hidden fields of the page's first form whose address ends like this."""
        form = re.search(rf'action="([^"]*{action})"(.*?)</form>', self.page, re.DOTALL)
        if not form:
            return None
        fields = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form[2])
        return form[1], {name: unescape(value) for name, value in fields}

    def submit(self, action: str, **fields: object) -> bool:
        """Post a form of the page as outbox.js does, and return whether the server acknowledged it."""
        if not (form := self.find_form(action)) or not self.player:
            return False
        headers = {"X-Outbox": str(self.player.pk), "Content-Type": "application/x-www-form-urlencoded"}
        with suppress(OSError, HTTPException):
            status, body, _version = self._send("POST", form[0], headers, urlencode(form[1] | fields))
            return status == 200 and json.loads(body)["outcome"] == "sent"
        return False

    def post_json(self, path: str, data: object) -> int:
        """Call the API as a page's script does, and return the status."""
        token = self._cookies[settings.CSRF_COOKIE_NAME]
        headers = {"X-CSRFToken": token, "Content-Type": "application/json"}
        return self._send("POST", path, headers, json.dumps(data))[0]

    def _send(self, method: str, path: str, headers: dict[str, str], body: str = "") -> tuple[int, str, str]:
        """Reuse an idle connection, and open another if there is none or the server has closed it."""
        cookies = "; ".join(map("=".join, self._cookies.items()))
        headers = headers | {"Cookie": cookies, "Accept-Language": self.language}
        while True:
            is_reused = bool(self._idle)
            connection = (
                self._idle.pop()
                if is_reused
                else HTTPConnection("127.0.0.1", self.port, timeout=_TIMEOUT_SECONDS)
            )
            try:
                connection.request(method, path, body or None, headers)
                reply = connection.getresponse()
                text = reply.read().decode()
            except ConnectionError:
                if is_reused:
                    continue
                raise
            self._idle.append(connection)
            for header in reply.headers.get_all("Set-Cookie", ()):
                self._cookies |= {name: each.coded_value for name, each in SimpleCookie(header).items()}
            return reply.status, text, reply.headers.get("X-Version", "")


@contextmanager
def keep_polling(browsers: list[Browser]) -> Iterator[None]:
    done = Event()
    threads = [Thread(target=each.keep_polling, args=(done,)) for each in browsers]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        done.set()
        for thread in threads:
            thread.join()


@contextmanager
def stall_connections(port: int, count: int) -> Iterator[None]:
    """Keep this many requests unfinished, half in their headers and half in their body."""
    done = Event()
    head = b"POST /games/1/report/ HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 200\r\n"

    def stall(start: bytes) -> None:
        # When the server hangs up, another phone takes its place.
        while not done.is_set():
            with socket.create_connection(("127.0.0.1", port)) as connection, suppress(ConnectionError):
                connection.sendall(start)
                connection.recv(1)

    for number in range(count):
        Thread(target=stall, args=(head + b"\r\nresult=" * (number % 2),), daemon=True).start()
    try:
        yield
    finally:
        done.set()
