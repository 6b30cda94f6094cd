"""Every speed target, on made-up federations of two sizes: python -m benchmarks.speed

It needs PostgreSQL, Redis and `pip install -e ".[benchmarks]"`, and takes about 20 minutes.
"""

import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from datetime import timedelta
from math import ceil
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import yaml

from benchmarks import engine
from tests import services
from tests.services import CELERY, MANAGE, Process, eventually, free_port, listens

Figures = dict[str, Any]


def percentile(seconds: Sequence[float], share: int) -> float:
    """In milliseconds."""
    return 1000 * sorted(seconds)[ceil(len(seconds) * share / 100) - 1]


def hosted(castles: int, with_crowd: bool) -> Figures:
    """With the database settings and the processes of docker-compose.yml."""
    compose = yaml.safe_load((services.ROOT / "docker-compose.yml").read_text())["services"]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        database = stack.enter_context(services.postgresql(*compose["db"]["command"][1:]))
        broker = stack.enter_context(services.Redis(folder))
        env = services.environment(folder, DATABASE_URL=f"{database.url}/postgres", REDIS_URL=broker.url)
        services.become(env)
        from benchmarks import recalculating, visiting

        _fill(castles)
        figures: Figures = {"copy": recalculating.bare_copy()}
        port = _serve(stack, folder, env, "--workers", "2")
        figures["rebuild"] = _rebuild_while_reporting(port, pause=1)
        _tidy()
        figures["recent"] = percentile(recalculating.corrections(timedelta(0), timedelta(weeks=4), 200), 95)
        figures["old"] = max(recalculating.corrections(timedelta(days=358), timedelta(days=372), 10))

        for name in "worker", "long-worker", "beat":
            stack.enter_context(Process([*CELERY, *compose[name]["command"][3:]], folder / "log", env=env))
        time.sleep(15)
        figures["confirmation"] = percentile(visiting.confirmations(port), 95)
        figures["pages"] = {name: percentile(each, 95) for name, each in visiting.pages(port).items()}
        figures["lobby"] = visiting.lobby_bytes(port)
        for rate in (2, 5, 20) if with_crowd else ():
            waits, errors = visiting.crowd(port, phones=500, reports_a_second=rate, seconds=30)
            figures.setdefault("crowd", []).append(
                (rate, len(waits), errors, percentile(waits, 50), percentile(waits, 99))
            )
    return figures


def embedded(castles: int) -> Figures:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        services.become(env := services.environment(folder))
        _fill(castles)
        return {"rebuild": _rebuild_while_reporting(_serve(stack, folder, env), pause=0.1)}


def _fill(castles: int) -> None:
    from django.utils import timezone

    from benchmarks import federation, recalculating
    from ratings.models import Verification

    federation.generate(castles)
    recalculating.rebuild()
    # Or the nightly task would begin at once, in the middle of a measurement.
    Verification("chess", timezone.now(), passed=True).save()
    _tidy()


def _tidy() -> None:
    """What autovacuum would have done over the years."""
    from django.db import connection

    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
            cursor.execute("CHECKPOINT")


def _serve(stack: ExitStack, folder: Path, env: dict[str, str], *flags: str) -> int:
    port = free_port()
    stack.enter_context(Process([*MANAGE, "serve", "--port", str(port), *flags], folder / "log", env=env))
    eventually(lambda: listens(port))
    return port


def _rebuild_while_reporting(port: int, pause: float) -> tuple[float, float, int, float]:
    """Seconds, MB, the number of reports, and their p99."""
    from benchmarks import recalculating, visiting

    tables = visiting.tables(port, 200)
    waits: list[float] = []
    for table in tables[:10]:
        table.report()

    def report() -> None:
        time.sleep(pause)
        waits.append(visiting.timed(tables[len(waits) % len(tables)].report))

    return *recalculating.rebuild(report, first_move_advantage=10), len(waits), percentile(waits, 99)


def apart(measure: Callable[..., Figures], *arguments: object) -> Figures:
    """A process can belong to only one installation."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(measure, *arguments).result()


def report_engine(castles: int) -> None:
    rates = engine.measure()
    ours, peer = rates.pop("Rookery"), max(rates, key=rates.__getitem__)
    print(f"Engine: {ours:,.0f} games a second, {ours / rates[peer]:.1f} times {peer}, best of {list(rates)}")


def report_hosted(castles: int) -> None:
    small, large = apart(hosted, castles // 10, False), apart(hosted, castles, True)
    for name, pool in ("small", small), ("large", large):
        seconds, memory, reports, slowest = pool["rebuild"]
        quick = sum(each < 100 for each in pool["pages"].values())
        print(f"The {name} pool, on PostgreSQL")
        print(f"  Rebuild: {seconds:.1f} s, {seconds / pool['copy']:.2f} times a bare COPY, {memory:.0f} MB")
        print(f"  Reports meanwhile: {reports}, p99 {slowest:.0f} ms")
        print(f"  Correction up to four weeks old: p95 {pool['recent']:.0f} ms")
        print(f"  Correction a year old: {pool['old']:.2f} s, {pool['old'] / seconds:.1%} of a rebuild")
        print(f"  Confirmation to visible rating: p95 {pool['confirmation']:.0f} ms")
        print(f"  Pages and lists with a p95 under 100 ms: {quick} of {len(pool['pages'])}")
    print(f"Recent corrections, large to small: {large['recent'] / small['recent']:.2f}")
    ratios = {name: large["pages"][name] / each for name, each in small["pages"].items()}
    print("The slowest p95s, and the largest ratios of large to small:")
    for order in large["pages"], ratios:
        worst = sorted(ratios, key=order.__getitem__, reverse=True)[:12]
        print(
            "  " + ", ".join(f"{name} {large['pages'][name]:.0f} ms ({ratios[name]:.2f})" for name in worst)
        )
    for crowd in large["crowd"]:
        print(
            "500 phones, {} reports a second: {:,} requests, {} errors, p50 {:.0f} ms, p99 {:.0f} ms".format(
                *crowd
            )
        )
    print(f"Lobby, first visit: {large['lobby'] / 1000:.0f} KB")


def report_embedded(castles: int) -> None:
    figures = apart(embedded, castles)["rebuild"]
    print("Rebuild on SQLite: {:.1f} s, {:.0f} MB; {} reports meanwhile, p99 {:.0f} ms".format(*figures))


def main() -> None:
    parts = {"engine": report_engine, "hosted": report_hosted, "embedded": report_embedded}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--castles", type=int, default=500, help="in the large pool, from 30")
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    for name in [options.only] if options.only else parts:
        parts[name](options.castles)


if __name__ == "__main__":
    main()
