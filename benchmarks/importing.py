"""Imports and undoes made-up histories, each in a new installation, while another process writes.

Run it with: python -m benchmarks.importing
"""

import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from random import Random
from typing import NamedTuple

SMALL, LARGE, GAMES_A_PLAYER, DAYS = 10_000, 100_000, 100, 1800
SECONDS_BETWEEN_WRITES = 0.05

_UNDO = """
from games.models import Import
from transfers.models import Undo
from transfers.tasks import run_imports
Undo.objects.create(batch=Import.objects.get())
run_imports()
assert not Import.objects.exists()
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    # How long each write of the other process took, in seconds, in ascending order.
    waits: list[float]


def run_command(folder: Path, *arguments: object) -> Run:
    """Run a command, and meanwhile commit a row to its database 20 times a second, as reports would."""
    env = os.environ | {"ROOKERY_DATA_DIR": str(folder), "DATABASE_URL": "", "REDIS_URL": ""}
    with closing(sqlite3.connect(folder / "rookery.sqlite3", timeout=600, isolation_level=None)) as database:
        database.executescript("PRAGMA journal_mode=WAL; CREATE TABLE IF NOT EXISTS taps (at)")
        started, waits = time.perf_counter(), []
        child = subprocess.Popen(
            [sys.executable, "manage.py", *map(str, arguments)], env=env, stdout=subprocess.DEVNULL
        )
        while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
            began = time.perf_counter()
            database.execute("INSERT INTO taps VALUES (?)", [began])
            waits.append(time.perf_counter() - began)
            time.sleep(SECONDS_BETWEEN_WRITES)
    _pid, status, usage = ended
    if status:
        sys.exit(f"{arguments[0]} failed")
    return Run(time.perf_counter() - started, usage.ru_maxrss / 1024, sorted(waits))


def make_results(games: int) -> str:
    dice, players = Random(games), range(2 * games // GAMES_A_PLAYER)
    rows = ["played_at,first,second,result"]
    for number in range(games):
        day = date(2020, 1, 1) + timedelta(number * DAYS // games)
        first, second = dice.sample(players, 2)
        rows.append(f"{day},Player {first},Player {second},{dice.choice(['1-0', '0-1', '1/2-1/2'])}")
    return "\n".join(rows)


def measure(games: int) -> dict[str, Run]:
    """Return the import and its undo, each with its rating, less the time that a command takes to start."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "results.csv").write_text(make_results(games))
        run_command(folder, "export_ratings")
        starting = run_command(folder, "export_ratings").seconds
        steps: dict[str, list[object]] = {
            "import": ["import_results", folder / "results.csv", "--castle", "big", "--create"],
            "undo": ["shell", "--command", _UNDO],
        }
        runs = {}
        for step, arguments in steps.items():
            run = run_command(folder, *arguments)
            runs[step] = run._replace(seconds=run.seconds - starting)
            run_command(folder, "verify_ratings")
    return runs


def main() -> None:
    for games in SMALL, LARGE:
        for step, (seconds, megabytes, waits) in measure(games).items():
            p95, longest = 1000 * waits[len(waits) * 95 // 100], 1000 * waits[-1]
            print(f"{games:>7,} games, {step + ':':<7} {seconds:.1f} s, {megabytes:.0f} MB.", end=" ")
            print(f"Another writer waits {p95:.0f} ms at p95, and {longest:.0f} ms at most.")


if __name__ == "__main__":
    main()
