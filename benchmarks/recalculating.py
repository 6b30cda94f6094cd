"""Rebuilds and corrections, in the installation that this process belongs to."""

import subprocess
import sys
import time
from collections.abc import Callable
from datetime import timedelta
from random import Random
from unittest.mock import patch

from django.db import connection
from django.utils import timezone

from accounts.models import Player
from games.models import Game
from games.rulings import rule_on_game
from games.terms import Changes
from ratings import pending_changes, worker
from ratings.models import Cause, Entry, PendingChange
from tests.services import MANAGE

_PEAK_MEMORY = [
    sys.executable,
    "-c",
    "import resource, subprocess, sys; subprocess.check_call(sys.argv[1:]);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)",
]


def rebuild(
    meanwhile: Callable[[], None] = lambda: time.sleep(0.05), **new_constants: object
) -> tuple[float, float]:
    """Seconds and MB, for the whole command. With new constants, every row is written again."""
    if new_constants:
        pending_changes.queue_rebuild("chess", Cause.REBUILT, **new_constants)
    began = time.perf_counter()
    # Through a small go-between, since a child of this process would count this one's memory as its own.
    peak = subprocess.Popen([*_PEAK_MEMORY, *MANAGE, "rebuild_ratings"], stdout=subprocess.PIPE, text=True)
    while peak.poll() is None:
        meanwhile()
    if peak.returncode:
        raise RuntimeError("rebuild_ratings failed")
    return time.perf_counter() - began, int(peak.communicate()[0].split()[-1]) / 1024


def bare_copy() -> float:
    """The ledger's rows, from memory into an empty table like it, with the same indexes."""
    columns = [field.attname for field in Entry._meta.local_fields]
    rows = list(Entry.objects.order_by("at", "game_id").values_list(*columns).iterator(20_000))
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE bare (LIKE ratings_entry INCLUDING ALL)")
        began = time.perf_counter()
        with cursor.copy(
            f"COPY bare ({', '.join(map(connection.ops.quote_name, columns))}) FROM STDIN"
        ) as copy:
            for row in rows:
                copy.write_row(row)
        seconds = time.perf_counter() - began
        cursor.execute("DROP TABLE bare")
    return seconds


def corrections(youngest: timedelta, oldest: timedelta, count: int) -> list[float]:
    """For each, the seconds from its pending change to the committed ratings."""
    now = timezone.now()
    seconds: list[float] = []
    ids = list(
        Game.objects.filter(played_at__range=(now - oldest, now - youngest))
        .order_by("pk")
        .values_list("pk", flat=True)
    )
    for pk in Random(count).sample(ids, min(len(ids), 2 * count)):
        game = Game.objects.get(pk=pk)
        organizer = Player.objects.get(memberships__castle=game.castle, memberships__role="organizer")
        if organizer not in game.players and len(seconds) < count:
            with patch.object(pending_changes, "wake_task"):
                changes = Changes("0-1" if game.result == "1-0" else "1-0")
                rule_on_game(actor=organizer, game=game, changes=changes, reason="Misread")
            began = time.perf_counter()
            worker.apply_pending_changes(bulk=False)
            seconds.append(time.perf_counter() - began)
            if PendingChange.objects.exists():
                raise RuntimeError("A correction was not applied")
    return seconds
