"""Imports made-up histories of two sizes, each into a new installation: python -m benchmarks.importing"""

import os
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path
from random import Random

SMALL, LARGE, GAMES_A_PLAYER, DAYS = 10_000, 100_000, 100, 1800


def run(folder: Path, *arguments: object) -> tuple[float, float]:
    """Seconds, and the most memory in MB."""
    env = os.environ | {"ROOKERY_DATA_DIR": str(folder), "DATABASE_URL": "", "REDIS_URL": ""}
    started = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, "manage.py", *map(str, arguments)], env=env, stdout=subprocess.DEVNULL
    )
    _pid, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def measure(games: int) -> tuple[float, float]:
    """Less the time that a command takes to start."""
    dice, players = Random(games), range(2 * games // GAMES_A_PLAYER)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows = ["played_at,first,second,result"]
        for number in range(games):
            day, (first, second) = (
                date(2020, 1, 1) + timedelta(number * DAYS // games),
                dice.sample(players, 2),
            )
            rows.append(f"{day},Player {first},Player {second},{dice.choice(['1-0', '0-1', '1/2-1/2'])}")
        (folder / "results.csv").write_text("\n".join(rows))
        run(folder, "export_ratings")
        starting = run(folder, "export_ratings")[0]
        seconds, memory = run(folder, "import_results", folder / "results.csv", "--castle", "big", "--create")
        run(folder, "verify_ratings")
    return seconds - starting, memory


def main() -> None:
    small, large = measure(SMALL), measure(LARGE)
    for games, (seconds, memory) in (SMALL, small), (LARGE, large):
        print(f"{games:>7,} games: {seconds:.1f} s, {memory:.0f} MB")
    print(f"{LARGE // SMALL} times the games take {large[0] / small[0]:.1f} times as long.")


if __name__ == "__main__":
    main()
