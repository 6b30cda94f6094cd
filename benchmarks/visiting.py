"""Pages and confirmations, over HTTP, in the installation that this process belongs to."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http.client import HTTPConnection
from random import Random
from typing import Any, NamedTuple

from django.conf import settings
from django.test import Client
from django.urls import NoReverseMatch, reverse

from accounts.models import Player
from accounts.tokens import issue_token
from benchmarks.federation import PLAYERS_A_CASTLE
from castles.models import Castle
from comparisons.models import Study
from core.locks import hold_lock
from nights import attendance, open_and_close, pairing, tv_links
from nights.models import Night
from ratings.models import Pool
from tests.routes import list_routes

PHONES_A_CASTLE = 20


class Reply(NamedTuple):
    status: int
    body: bytes
    version: str


class Phone:
    """The standard library's client takes the least from the cores that it shares with the server."""

    def __init__(self, port: int, player: Player, *, by_token: bool = False) -> None:
        assert player.user
        self.player, self.connection = player, HTTPConnection("127.0.0.1", port, timeout=60)
        if by_token:
            self.headers = {"Authorization": f"Bearer {issue_token(user=player.user, name='Phone')[1]}"}
        else:
            (browser := Client()).force_login(player.user)
            name = settings.SESSION_COOKIE_NAME
            self.headers = {"Cookie": f"{name}={browser.cookies[name].value}"}

    def ask(self, path: str, body: Any = None) -> Reply:
        headers = {**self.headers, "Content-Type": "application/json", "Accept-Encoding": "gzip"}
        self.connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
        reply = self.connection.getresponse()
        return Reply(reply.status, reply.read(), reply.headers.get("X-Version", ""))

    def api(self, path: str, **body: Any) -> Any:
        reply = self.ask(f"/api/v1/{path}", body or None)
        if reply.status >= 300:
            raise RuntimeError(f"{path}: {reply}")
        return json.loads(reply.body)


def members(castle: Castle) -> list[Player]:
    """The organizer first."""
    theirs = Player.objects.filter(memberships__castle=castle).select_related("user")
    return list(theirs.order_by("memberships")[:PLAYERS_A_CASTLE])


def club_night(castle: Castle) -> Night:
    """With everyone on a board."""
    organizer, *_others = present = members(castle)[:PHONES_A_CASTLE]
    night = open_and_close.open_night(actor=organizer, castle=castle)
    for player in present:
        attendance.set_attendance(actor=player, night=night, player=player, state="ready")
    if not night.boards.exists():
        pairing.pair_waiting(actor=organizer, night=night)
    return night


class Table:
    """Two members who play each other. They are not among those in the lobby."""

    def __init__(self, port: int, castle: Castle, dice: Random) -> None:
        self.castle = castle
        self.one, self.other = (
            Phone(port, each, by_token=True) for each in dice.sample(members(castle)[PHONES_A_CASTLE:], 2)
        )

    def report(self) -> None:
        players = {"first": self.one.player.pk, "second": self.other.player.pk}
        self.game = self.one.api(
            "games/", castle=self.castle.slug, result="1-0", rematch_of=10**12, **players
        )
        self.one.connection.close()

    def confirm(self) -> None:
        self.other.api(f"games/{self.game['id']}/confirm/", claim=self.game["claims"][0]["id"])
        self.other.connection.close()

    def wait_for_rating(self) -> None:
        while self.other.api(f"games/{self.game['id']}/")["counting"] == "pending":
            pass


def tables(port: int, count: int) -> list[Table]:
    dice, castles = Random(count), list(Castle.objects.order_by("pk"))
    return [Table(port, dice.choice(castles), dice) for _ in range(count)]


def timed(*steps: Callable[[], object]) -> float:
    began = time.perf_counter()
    for step in steps:
        step()
    return time.perf_counter() - began


def confirmations(port: int) -> list[float]:
    seconds = []
    for table in tables(port, 105):
        table.report()
        seconds.append(timed(table.confirm, table.wait_for_rating))
    return seconds[5:]


def paths_to_read() -> dict[str, str]:
    """Every route that takes a Castle, a player, a game, a night or nothing, for one organizer."""
    castle = Castle.objects.earliest("pk")
    organizer = members(castle)[0]
    screen = tv_links.make_screen(actor=organizer, castle=castle)
    known = {
        "slug": castle.slug,
        "player_id": organizer.pk,
        "game_id": castle.games.of(organizer).for_rating().latest("pk").pk,
        "night_id": club_night(castle).pk,
        "code": screen.code,
    }
    paths = {}
    for name, arguments, _view in list_routes():
        with suppress(KeyError, NoReverseMatch):
            paths[name] = reverse(name, kwargs={each: known[each] for each in arguments})
    paths["add_own_game"] = reverse("add_own_game", args=[castle.slug, members(castle)[1].pk])
    paths["join"] = castle.invitations.get().get_absolute_url()
    # The schema is a document for programmers, made afresh each time.
    del paths["api:schema"]
    return paths


def pages(port: int) -> dict[str, list[float]]:
    phone = Phone(port, members(Castle.objects.earliest("pk"))[0])
    found: dict[str, list[float]] = {}
    with hold_lock("studies", wait=True):
        readable = {name: path for name, path in paths_to_read().items() if phone.ask(path).status == 200}
        # Some of these pages ask for a study, which would take a core from what is being measured.
        Study.objects.update(wanted_at=None, revision=Pool.objects.get().revision)
    # In rounds, so that a slow moment of the machine falls on no page in particular.
    for _round in range(22):
        for name, path in readable.items():
            found.setdefault(name, []).append(timed(partial(phone.ask, path)))
    return {name: seconds[2:] for name, seconds in found.items()}
