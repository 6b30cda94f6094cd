"""Reports, corrections and voids while everything is being killed: python -m benchmarks.faults

It exits 1 unless every acknowledged request took effect exactly once, each import is there whole or not at
all, and the ratings equal a replay.
"""

import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser, Namespace
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from datetime import timedelta
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from random import Random
from threading import Event

import psutil
import redis

from benchmarks.traffic import Club, Person, Phone
from tests import services
from tests.services import CELERY, MANAGE, Process, eventually, free_port, listens

PHONES, CLUBS, PLAYERS_A_CLUB = 8, 6, 20
REQUESTS_FOR_AN_IMPORT = 400
# A kill of long work waits this long to catch it in the middle of a task.
_AMBUSH_SECONDS = 30


class Run:
    def __init__(self, options: Namespace, folder: Path, stack: ExitStack) -> None:
        self.options, self.dice, self.stop = options, Random(options.seed), Event()
        self.tally: Counter[str] = Counter()
        variables: dict[str, str] = {}
        if not options.embedded:
            self.database = stack.enter_context(services.postgresql())
            self.broker = stack.enter_context(services.Redis(folder))
            variables = {"DATABASE_URL": f"{self.database.url}/postgres", "REDIS_URL": self.broker.url}
        self.env = services.environment(folder, **variables)
        services.become(self.env)
        from benchmarks.long_jobs import LongJobs

        def start(*arguments: str) -> Process:
            return stack.enter_context(Process(arguments, folder / "log", env=self.env, cwd=services.ROOT))

        ports = [free_port() for _ in range(1 if options.embedded else 2)]
        self.servers = {start(*MANAGE, "serve", "--port", str(port)): port for port in ports}
        if not options.embedded:
            sabotage = ["--include", "benchmarks.without_lock"] if options.without_lock else []
            worker = *CELERY, "worker", "--without-mingle", *sabotage
            self.workers = [start(*worker, "-Q", "celery", "-c", "1", "-n", f"w{n}") for n in range(3)]
            self.long_worker = start(*worker, "-Q", "long", "-c", "2", "-n", "long")
            start(*CELERY, "beat")
        self.jobs, self.extra_imports = LongJobs(), 1
        clubs, urls = _found_clubs(), [f"http://127.0.0.1:{port}" for port in ports]
        self.phones = [Phone(f"{options.seed}-{n}", urls, clubs) for n in range(PHONES)]

    @property
    def progress(self) -> float:
        return sum(phone.done for phone in self.phones) / int(self.options.requests)

    def go(self) -> str | None:
        """What went wrong, if anything."""

        def keep_acting(phone: Phone) -> None:
            while self.progress < 1 and not self.stop.is_set():
                phone.act(self.progress)

        with ThreadPoolExecutor(PHONES + 2) as threads:
            busy = [threads.submit(keep_acting, phone) for phone in self.phones]
            watches = [threads.submit(self._watch), threads.submit(self._keep_jobs_going)]
            try:
                for due, fault in self._faults():
                    while self.progress < due and wait(busy, 0.02).not_done:
                        pass
                    if not self.stop.is_set():
                        fault()
                for each in busy:
                    each.result()
            finally:
                self.stop.set()
        return next(filter(None, (each.result() for each in watches)), None) or self._audit()

    def _faults(self) -> list[tuple[float, Callable[[], None]]]:
        kills: list[Callable[[], None]] = [
            self._kill_server,
            partial(self._kill_long_work, "imports"),
            self._kill_server if self.options.embedded else self._kill_worker,
            partial(self._kill_long_work, "studies"),
        ]
        faults = list(islice(cycle(kills), self.options.kills))
        if not self.options.embedded:
            faults += [
                self._flush,
                partial(self._restart, "Redis"),
                partial(self._restart, "PostgreSQL"),
            ] * self.options.outages
        self.dice.shuffle(faults)
        return [((n + 1) / (len(faults) + 1), fault) for n, fault in enumerate(faults)]

    def _kill_server(self) -> None:
        victim = self.dice.choice(list(self.servers))
        victim.kill()
        eventually(lambda: not listens(self.servers[victim]))
        victim.start()
        self.tally["web kills"] += 1

    def _kill_worker(self) -> None:
        victim = self.dice.choice(self.workers)
        victim.kill()
        victim.start()
        self.tally["worker kills"] += 1

    def _kill_long_work(self, job: str) -> None:
        """Kill the process that runs "imports" or "studies". Embedded, `serve` has to start it again."""
        from django.db import Error, connection

        self.extra_imports += job == "imports"
        victim = eventually(partial(self._find_embedded_process, job)) if self.options.embedded else None
        with suppress(TimeoutError, Error):
            eventually(partial(self.jobs.is_busy_with, job), _AMBUSH_SECONDS)
            self.tally["long-work kills with a task begun"] += 1
        if victim:
            victim.kill()
            victim.wait(60)
        else:
            self.long_worker.kill()
            self.long_worker.start()
        connection.close()
        self.tally["long-work kills"] += 1

    def _find_embedded_process(self, job: str) -> psutil.Process | None:
        (server,) = self.servers
        for each in psutil.Process(server.popen.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if any(argument.endswith(f".run_{job}") for argument in each.cmdline()):
                    return each
        return None

    def _flush(self) -> None:
        redis.Redis.from_url(self.broker.url).flushall()
        self.tally["Redis flushes"] += 1

    def _restart(self, name: str) -> None:
        service = self.broker if name == "Redis" else self.database
        service.kill()
        time.sleep(2)
        service.start()
        self.tally[f"{name} restarts"] += 1

    def _watch(self) -> str | None:
        """Verifies all along, since a later correction can heal a wrong rating before the end."""
        from django.db import Error, connection

        from games import verification

        while not self.stop.wait(0.5 + sum(len(phone.games) for phone in self.phones) / 100):
            with suppress(Error):
                if wrong := verification.verify_pool("chess"):
                    self.stop.set()
                    return f"The ratings differ from a replay: {wrong}"
                self.tally["verifications"] += 1
            connection.close()
        return None

    def _keep_jobs_going(self) -> str | None:
        """Import files and ask for studies. Return what is wrong, if part of an import is ever shown."""
        from django.db import Error, connection

        while not self.stop.wait(0.5):
            with suppress(Error):
                done = sum(phone.done for phone in self.phones)
                self.jobs.advance_imports(self.extra_imports + done // REQUESTS_FOR_AN_IMPORT)
                self.jobs.ask_for_studies()
                if wrong := self.jobs.find_partial_import():
                    self.stop.set()
                    return wrong
            connection.close()
        return None

    def _audit(self) -> str | None:
        from django.db import connection

        from games.models import Game, Statement
        from ratings.models import PendingChange

        connection.close()
        records = defaultdict(list)
        for game, kind in Statement.objects.order_by("pk").values_list("game", "kind"):
            records[game].append(kind)
        reported = Game.objects.exclude(castle=self.jobs.castle).values_list("pk", "result")
        stored = {pk: (result, records[pk]) for pk, result in reported}
        told = {pk: (game.result, game.record) for phone in self.phones for pk, game in phone.games.items()}
        self.tally["games"] = len(told)
        for pk in sorted(stored.keys() | told.keys()):
            if stored.get(pk) != told.get(pk):
                return f"Game {pk} is stored as {stored.get(pk)}, and was acknowledged as {told.get(pk)}"
        # Left to the workers and the sweep, as it would be in real life.
        eventually(partial(self.jobs.advance_imports, 1), 300)
        eventually(lambda: not PendingChange.objects.exists(), 300)
        eventually(self.jobs.are_studies_current, 600)
        self.tally["imports"] = self.jobs.count_imports()
        if wrong := self.jobs.find_partial_import() or self.jobs.find_leftovers():
            return wrong
        verified = subprocess.run([*MANAGE, "verify_ratings"], env=self.env, capture_output=True, text=True)
        print(verified.stdout, end="")
        return verified.stderr if verified.returncode else None


def _found_clubs() -> list[Club]:
    from django.db import connection
    from django.utils import timezone

    from accounts.guests import create_guest
    from accounts.tokens import issue_token
    from castles.founding import found_castle

    clubs = []
    for number in range(CLUBS):
        users = [create_guest(f"Made-up {number}-{n}") for n in range(PLAYERS_A_CLUB + 1)]
        castle = found_castle(actor=users[0].player, name=f"Made-up {number}")
        joined_at = timezone.now() - timedelta(days=30)
        for user in users[1:]:
            castle.memberships.create(player=user.player, status="admitted", joined_at=joined_at)
        organizer, *players = (
            Person(user.player.pk, issue_token(user=user, name="Phone")[1]) for user in users
        )
        clubs.append(Club(castle.slug, organizer, players))
    connection.close()
    return clubs


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=20_000)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--outages", type=int, default=3, help="of each kind: flush, Redis, PostgreSQL")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--embedded", action="store_true", help="one server on SQLite")
    parser.add_argument("--without-lock", action="store_true", help="take the workers' pool lock out")
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        run, began = Run(parser.parse_args(), Path(folder), stack), time.monotonic()
        try:
            failure = run.go()
        except Exception:
            print((Path(folder) / "log").read_text()[-5000:], file=sys.stderr)
            raise
    done, repeated = (sum(getattr(phone, name) for phone in run.phones) for name in ("done", "repeated"))
    print(f"{done:,} requests in {time.monotonic() - began:.0f} s, sent again {repeated:,} times.")
    print(", ".join(f"{name}: {count:,}" for name, count in sorted(run.tally.items())))
    sys.exit(failure)


if __name__ == "__main__":
    main()
