"""Reports, corrections and voids while everything is being killed: python -m benchmarks.faults

It exits 1 unless every acknowledged request took effect exactly once and the ratings equal a replay.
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
from pathlib import Path
from random import Random
from threading import Event

import redis

from benchmarks.traffic import Club, Person, Phone
from tests import services
from tests.services import CELERY, MANAGE, Process, eventually, free_port, listens

PHONES, CLUBS, PLAYERS_A_CLUB = 8, 6, 20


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

        def start(*arguments: str) -> Process:
            return stack.enter_context(Process(arguments, folder / "log", env=self.env, cwd=services.ROOT))

        ports = [free_port() for _ in range(1 if options.embedded else 2)]
        self.servers = {start(*MANAGE, "serve", "--port", str(port)): port for port in ports}
        self.victims = list(self.servers)
        if not options.embedded:
            sabotage = ["--include", "benchmarks.without_lock"] if options.without_lock else []
            self.victims += (
                start(*CELERY, "worker", "-c", "1", "-n", f"w{n}", "--without-mingle", *sabotage)
                for n in range(3)
            )
            start(*CELERY, "beat")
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

        with ThreadPoolExecutor(PHONES + 1) as threads:
            busy = [threads.submit(keep_acting, phone) for phone in self.phones]
            watch = threads.submit(self._watch)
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
        return watch.result() or self._audit()

    def _faults(self) -> list[tuple[float, Callable[[], None]]]:
        faults: list[Callable[[], None]] = [self._kill_one] * self.options.kills
        if not self.options.embedded:
            faults += [
                self._flush,
                partial(self._restart, "Redis"),
                partial(self._restart, "PostgreSQL"),
            ] * self.options.outages
        self.dice.shuffle(faults)
        return [((n + 1) / (len(faults) + 1), fault) for n, fault in enumerate(faults)]

    def _kill_one(self) -> None:
        victim = self.dice.choice(self.victims)
        victim.kill()
        if victim in self.servers:
            eventually(lambda: not listens(self.servers[victim]))
        victim.start()
        self.tally["web kills" if victim in self.servers else "worker kills"] += 1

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

    def _audit(self) -> str | None:
        from django.db import connection

        from games.models import Game, Statement
        from ratings.models import PendingChange

        connection.close()
        records = defaultdict(list)
        for game, kind in Statement.objects.order_by("pk").values_list("game", "kind"):
            records[game].append(kind)
        stored = {pk: (result, records[pk]) for pk, result in Game.objects.values_list("pk", "result")}
        told = {pk: (game.result, game.record) for phone in self.phones for pk, game in phone.games.items()}
        self.tally["games"] = len(told)
        for pk in sorted(stored.keys() | told.keys()):
            if stored.get(pk) != told.get(pk):
                return f"Game {pk} is stored as {stored.get(pk)}, and was acknowledged as {told.get(pk)}"
        # Left to the workers and the sweep, as it would be in real life.
        eventually(lambda: not PendingChange.objects.exists())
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
