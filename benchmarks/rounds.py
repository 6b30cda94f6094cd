"""Rounds of a club night over HTTP, in the installation that this process belongs to."""

import secrets
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from http.client import HTTPException
from random import Random
from threading import Event, Thread

from django.db import connection
from django.urls import reverse
from django.utils import timezone

from accounts.models import Player
from benchmarks.browsers import POLL_SECONDS, Browser, keep_polling
from castles.models import Castle
from comparisons.models import Study
from games.models import Statement
from nights import attendance, open_and_close, tv_links
from tests.services import eventually
from tournaments import drafts, entries
from tournaments.results import set_outcome
from tournaments.rounds import publish_round
from tournaments.systems.outcomes import Outcome
from tournaments.tournament_settings import create_tournament
from transfers import uploads
from transfers.models import Upload

# One player in this many taps the wrong button, which puts a dispute on the desk.
_ONE_SLIP_IN = 50


@dataclass
class Round:
    """What was measured, in seconds. A tap counts from when it was due until it was acknowledged."""

    taps: list[float]
    failed_taps: int
    failed_polls: int
    # From the organizer's tap on Pair until the last phone showed its board.
    last_board: float
    # From that tap until the desk showed the boards.
    pairing: float


class ClubRoom:
    """An open night with everyone checked in, each on their phone, and with a desk and a TV."""

    def __init__(self, port: int, castle: Castle, phones: int) -> None:
        members = Player.objects.filter(memberships__castle=castle).select_related("user")
        self.organizer, *players = members.order_by("memberships")[: phones + 1]
        self.port, self.castle = port, castle
        self.night = night = open_and_close.open_night(actor=self.organizer, castle=castle)
        for player in players:
            attendance.set_attendance(actor=player, night=night, player=player, state="ready")
        screen = tv_links.make_screen(actor=self.organizer, castle=castle)
        self.phones = [Browser(port, night.get_absolute_url(), player) for player in players]
        self.desk = Browser(port, reverse("desk", args=[night.pk]), self.organizer)
        self.browsers = [*self.phones, self.desk, Browser(port, screen.get_absolute_url())]
        # The time of the organizer's last tap on Pair.
        self.paired_at = 0.0

    def prepare(self) -> None:
        """Do what comes before the tap that gives everyone their board."""
        self.desk.load()

    def pair(self) -> None:
        before = self.night.boards.count()
        self.desk.submit("/pair/")
        self.desk.load()
        if missing := before + len(self.phones) // 2 - self.night.boards.count():
            raise RuntimeError(f"{missing} boards were not paired.")

    def choose_winners(self, dice: Random) -> dict[Browser, int]:
        """Return the player whom each phone will report as its winner."""
        games = self.castle.games.filter(day=self.night.day, status="unreported", is_called_off=False)
        said: dict[int, int] = {}
        for pair in games.values_list("first", "second"):
            winner = dice.choice(pair)
            said |= {each: winner if dice.randrange(_ONE_SLIP_IN) else sum(pair) - winner for each in pair}
        return {phone: said[phone.player.pk] for phone in self.phones if phone.player}


class TournamentRoom(ClubRoom):
    """The same room in a Swiss, with the phones on their home pages. It can play one round."""

    def __init__(self, port: int, castle: Castle, phones: int) -> None:
        super().__init__(port, castle, phones)
        self.section = create_tournament(
            actor=self.organizer, castle=castle, name="Made-up Swiss"
        ).sections.get()
        players = [phone.player for phone in self.phones if phone.player]
        entries.enter_players(actor=self.organizer, section=self.section, players=players)
        # A finished round gives the TV standings to work out again after each result.
        drafts.queue_pairing(actor=self.organizer, round_=(first := self.section.rounds.get(number=1)))
        eventually(self.section.rounds.filter(state=first.State.DRAFT).exists)
        publish_round(actor=self.organizer, round_=first)
        for pairing in first.pairings.all():
            set_outcome(actor=self.organizer, pairing=pairing, outcome=Outcome.FIRST_WON)
        self.desk.path = reverse("round_desk", args=[self.section.pk, 2])
        for phone in self.phones:
            phone.path = reverse("home")

    def prepare(self) -> None:
        self.desk.submit("/pair/")
        eventually(lambda: self.desk.find_form("/publish/"))

    def pair(self) -> None:
        self.desk.submit("/publish/")
        self.desk.load()


def play_quiet_round(room: ClubRoom) -> list[float]:
    """Return the time of each tap of a round in which nothing polls, and one phone taps at a time."""
    room.prepare()
    room.pair()
    seconds = []
    for phone, winner in room.choose_winners(Random(0)).items():
        phone.load()
        time.sleep(0.05)
        seconds.append(_tap(phone, winner, time.perf_counter()) or float("inf"))
    return seconds


def play_round(
    rooms: list[ClubRoom], seconds: int, before_reports: Callable[[], None] = lambda: None
) -> Round:
    """Pair the rooms while every browser polls. Then every phone reports at a random moment of `seconds`."""
    dice = Random(seconds)
    browsers = [each for room in rooms for each in room.browsers]
    for browser in browsers:
        browser.failed_polls = 0
        browser.load()
    reports_before = Statement.objects.filter(batch=None).count()
    with keep_polling(browsers):
        time.sleep(POLL_SECONDS)
        timings = [_time_pairing(room) for room in rooms]
        pairing = max(at_the_desk for at_the_desk, _on_phones in timings)
        last_board = max(on_phones for _at_the_desk, on_phones in timings)
        before_reports()
        winners = [each for room in rooms for each in room.choose_winners(dice).items()]
        began = time.perf_counter()
        with ThreadPoolExecutor(len(winners)) as fingers:
            due = [(phone, winner, began + dice.uniform(1, seconds)) for phone, winner in winners]
            taps = [each for each in fingers.map(lambda each: _tap(*each), due) if each]
        time.sleep(POLL_SECONDS)
    # A refused result is acknowledged too, with its reason on the next page.
    stored = Statement.objects.filter(batch=None).count() - reports_before
    failed_taps = len(winners) - min(len(taps), stored)
    return Round(taps, failed_taps, sum(each.failed_polls for each in browsers), last_board, pairing)


def _time_pairing(room: ClubRoom) -> tuple[float, float]:
    """Return the seconds until the desk showed the boards, and until the last phone did."""
    room.prepare()
    room.paired_at = began = time.perf_counter()
    room.pair()
    at_the_desk = time.perf_counter() - began
    waiting, last = room.phones, began
    while waiting:
        time.sleep(0.05)
        seated = {phone for phone in waiting if "data-keep-offline" in phone.page}
        last = max([last, *(phone.drawn_at for phone in seated)])
        waiting = [phone for phone in waiting if phone not in seated]
        if time.perf_counter() - began > 120:
            raise RuntimeError(f"{len(waiting)} phones never got their board.")
    return at_the_desk, last - began


def _tap(phone: Browser, winner: int, due: float) -> float | None:
    """Return how long the acknowledgement took, or None if there was none. The phone then loads its page."""
    time.sleep(max(due - time.perf_counter(), 0))
    is_sent = phone.submit("/report/", result=winner, key=secrets.token_hex(8), waited=0)
    took = time.perf_counter() - due
    with suppress(OSError, HTTPException):
        phone.load()
    return took if is_sent else None


@contextmanager
def keep_importing_and_comparing(room: ClubRoom, games: int) -> Iterator[list[float]]:
    """Import games into the room's Castle and compare rating systems, again and again, during the block.

    Yield a list that gets the seconds that each import took.
    """
    done, imports = Event(), list[float]()
    page = Browser(room.port, reverse("quality", args=[room.castle.slug]), room.organizer)
    if page.load() != 200:
        raise RuntimeError("The comparison did not start.")

    def compare() -> None:
        while not done.wait(1):
            Study.objects.filter(wanted_at=None).update(wanted_at=timezone.now(), rests_until=None)
        connection.close()

    def keep_importing(upload: Upload) -> None:
        while True:
            began = time.perf_counter()
            uploads.queue_import(actor=room.organizer, upload=upload)
            eventually(partial(_is_imported, upload), 900)
            imports.append(time.perf_counter() - began)
            if done.is_set():
                break
            upload = _upload_games(room, games, len(imports))
        connection.close()

    threads = Thread(target=compare), Thread(target=keep_importing, args=(_upload_games(room, games, 0),))
    for thread in threads:
        thread.start()
    try:
        yield imports
    finally:
        done.set()
        for thread in threads:
            thread.join()


def _upload_games(room: ClubRoom, games: int, number: int) -> Upload:
    """Upload a made-up history of former members, and return it once it has been previewed."""
    dice = Random(number)
    names = [secrets.token_hex(6) for _ in range(500)]
    rows = [
        f"{2000 + row * 20 // games}-{dice.randint(1, 12):02}-{dice.randint(1, 28):02},"
        f"{','.join(dice.sample(names, 2))},{dice.choice(['1-0', '0-1', '1/2-1/2'])}"
        for row in range(games)
    ]
    data = "\n".join(["date,white,black,result", *rows]).encode()
    upload = uploads.start_upload(actor=room.organizer, castle=room.castle, data=data)
    eventually(Upload.objects.filter(pk=upload.pk, stage=Upload.Stage.READ).exists, 900)
    return upload


def _is_imported(upload: Upload) -> bool:
    if failed := Upload.objects.filter(pk=upload.pk, stage=Upload.Stage.READ).values("preview").first():
        raise RuntimeError(f"The import failed: {failed}")
    return not Upload.objects.filter(pk=upload.pk).exists()
