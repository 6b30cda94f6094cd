"""A full room, where everyone is paired, polls and reports: python -m benchmarks.room

It needs `pip install -e ".[dev]"`, and PostgreSQL and Redis for the hosted case. Each time is compared
with the median tap of a round in the same room in which nothing polls.
"""

import time
from argparse import ArgumentParser
from typing import TYPE_CHECKING

from benchmarks.installations import Installation, install, percentile, run_in_new_process
from benchmarks.pushes import run_push_service

if TYPE_CHECKING:
    from benchmarks.rounds import Round

# The club's history, which gives a comparison several seconds of work.
_GAMES = 30_000


def measure_embedded(phones: int, cases: list[str]) -> float:
    """Print a line for each case, and return the CPU seconds that the server took for the plain round."""
    with run_push_service() as push_service, install(push_service.variables) as site:
        from benchmarks import browsers, rounds
        from castles.models import Castle

        site.fill(1, max(phones + 1, 500), _GAMES)
        room = rounds.ClubRoom(port := site.serve(), Castle.objects.get(), phones)
        quiet = percentile(rounds.play_quiet_round(room), 50)
        print(f"Embedded, {phones:,} phones. The quiet tap takes {quiet:.0f} ms.")
        cpu_before = site.count_cpu_seconds()
        _print_round("A round", rounds.play_round([room], 60), quiet)
        cpu_seconds = site.count_cpu_seconds() - cpu_before
        if "stalled" in cases:
            with browsers.stall_connections(port, 50):
                _print_round("With 50 stalled connections", rounds.play_round([room], 60), quiet)
        if "push" in cases:
            with push_service.subscribe(room.phones):
                # A board that already has a result is never pushed.
                played = rounds.play_round([room], 60, before_reports=push_service.wait_for_boards)
                _print_round("With pushes, in five languages", played, quiet)
                last_push = push_service.find_last_board() - room.paired_at
                print(f"  Every board was pushed within {last_push:.1f} s.")
        if "tournament" in cases:
            swiss = rounds.TournamentRoom(port, room.castle, phones)
            _print_round("A round of a Swiss", rounds.play_round([swiss], 60), quiet)
        if "busy" in cases:
            with rounds.keep_importing_and_comparing(room, 100_000) as imports:
                _print_round("During an import and a comparison", rounds.play_round([room], 60), quiet)
            print(f"  An import of 100,000 games took {imports[0]:.0f} s.")
        _print_errors(site)
    return cpu_seconds


def measure_hosted(castles: int, phones_each: int) -> None:
    with install(is_hosted=True) as site:
        from benchmarks import rounds
        from castles.models import Castle

        site.fill(castles, phones_each + 1, _GAMES // castles)
        port = site.serve()
        site.start_workers()
        rooms = [rounds.ClubRoom(port, castle, phones_each) for castle in Castle.objects.order_by("pk")]
        time.sleep(10)
        quiet = percentile(rounds.play_quiet_round(rooms[0]), 50)
        print(f"Hosted, {castles} rooms of {phones_each} phones. The quiet tap takes {quiet:.0f} ms.")
        _print_round("A round", rounds.play_round(rooms, 300), quiet)
        _print_errors(site)


def _print_round(case: str, played: "Round", quiet: float) -> None:
    times = {share: percentile(played.taps, share) for share in (50, 95, 99)}
    taps = ", ".join(f"p{share} {each:.0f} ms ({each / quiet:.1f}x)" for share, each in times.items())
    print(
        f"  {case}: {taps}; {played.failed_taps} taps and {played.failed_polls} polls failed; "
        f"boards on the desk in {played.pairing:.1f} s, and on every phone in {played.last_board:.1f} s",
        flush=True,
    )


def _print_errors(site: Installation) -> None:
    if "Traceback" in (log := site.read_log()):
        print(f"  The server logged errors:\n{log}")


def main() -> None:
    cases = ["stalled", "push", "tournament", "busy", "cpu", "hosted"]
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--phones", type=int, default=200, help="in the embedded room; an even number, or 0")
    parser.add_argument("--cases", nargs="*", choices=cases, default=cases, help="besides a plain round")
    options = parser.parse_args()
    if options.phones:
        large = run_in_new_process(measure_embedded, options.phones, options.cases)
        if "cpu" in options.cases:
            small = run_in_new_process(measure_embedded, 20, [])
            print(f"Server CPU for a round: {large:.1f} s, {large / small:.1f} times that for 20 phones")
    if "hosted" in options.cases:
        run_in_new_process(measure_hosted, 10, 100)


if __name__ == "__main__":
    main()
