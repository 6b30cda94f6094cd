"""Rebuilds, corrections and pages, on made-up federations of two sizes: python -m benchmarks.speed

It needs PostgreSQL, Redis and `pip install -e ".[benchmarks]"`, and takes about 20 minutes.
"""

import time
from argparse import ArgumentParser
from datetime import timedelta
from typing import Any

from benchmarks import engine
from benchmarks.installations import install, percentile, run_in_new_process

Figures = dict[str, Any]


def measure_hosted(castles: int) -> Figures:
    with install(is_hosted=True) as site:
        from benchmarks import recalculating, visiting

        site.fill(castles)
        figures: Figures = {"copy": recalculating.bare_copy()}
        port = site.serve()
        figures["rebuild"] = _rebuild_while_reporting(port, pause=1)
        site.vacuum()
        figures["recent"] = percentile(recalculating.corrections(timedelta(0), timedelta(weeks=4), 200), 95)
        figures["old"] = max(recalculating.corrections(timedelta(days=358), timedelta(days=372), 10))

        site.start_workers()
        time.sleep(15)
        figures["confirmation"] = percentile(visiting.confirmations(port), 95)
        figures["pages"] = {name: percentile(each, 95) for name, each in visiting.pages(port).items()}
    return figures


def measure_embedded(castles: int) -> Figures:
    with install() as site:
        site.fill(castles)
        return {"rebuild": _rebuild_while_reporting(site.serve(), pause=0.1)}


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


def report_engine(castles: int) -> None:
    rates = engine.measure()
    ours, peer = rates.pop("Rookery"), max(rates, key=rates.__getitem__)
    print(f"Engine: {ours:,.0f} games a second, {ours / rates[peer]:.1f} times {peer}, best of {list(rates)}")


def report_hosted(castles: int) -> None:
    small, large = (run_in_new_process(measure_hosted, size) for size in (castles // 10, castles))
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


def report_embedded(castles: int) -> None:
    figures = run_in_new_process(measure_embedded, castles)["rebuild"]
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
