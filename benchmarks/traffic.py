"""Phones that report, correct and void games, and remember what the server told them it had done."""

import time
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count
from random import Random, choice
from typing import Any, NamedTuple

import httpx

_RESULTS = "1-0", "0-1", "1/2-1/2"
_PATIENCE_SECONDS = 240


class Person(NamedTuple):
    id: int
    token: str


class Club(NamedTuple):
    slug: str
    organizer: Person
    players: list[Person]


@dataclass
class Acknowledged:
    club: Club
    result: str
    # The kind of each statement.
    record: list[str] = field(default_factory=list)


class Phone:
    """It sends each request again, under the same key, until some server acknowledges it."""

    def __init__(self, seed: str, urls: list[str], clubs: list[Club]) -> None:
        self.dice, self.urls, self.clubs = Random(seed), urls, clubs
        self.keys = (f"{seed}-{n}" for n in count())
        self.client = httpx.Client(trust_env=False, timeout=60)
        self.games: dict[int, Acknowledged] = {}
        self.done = self.repeated = 0

    def act(self, progress: float) -> None:
        """The games are dated across the last six days, a little out of order."""
        moment = datetime.now(UTC) - timedelta(days=6 - 5.5 * progress, hours=self.dice.uniform(0, 6))
        standing = [pk for pk in list(self.games)[-30:] if self.games[pk].result != "void"]
        if not standing or self.dice.random() < 0.6:
            self._play(moment)
            return
        game = self.games[pk := self.dice.choice(standing)]
        game.result = self.dice.choice(["void", *(each for each in _RESULTS if each != game.result)])
        moved = (
            {"played_at": moment.isoformat()} if game.result != "void" and self.dice.random() < 0.5 else {}
        )
        self._send(game.club.organizer, f"games/{pk}/rule/", result=game.result, reason="Misread", **moved)
        game.record.append("correction")

    def _play(self, moment: datetime) -> None:
        club, result = self.dice.choice(self.clubs), self.dice.choice(_RESULTS)
        first, second = self.dice.sample(club.players, 2)
        terms = {"first": first.id, "second": second.id, "result": result, "played_at": moment.isoformat()}
        game = self._send(first, "games/", castle=club.slug, rematch_of=10**12, **terms)
        self._send(second, f"games/{game['id']}/confirm/", claim=game["claims"][0]["id"])
        self.games[game["id"]] = Acknowledged(club, result, ["report", "confirm"])

    def _send(self, person: Person, path: str, **body: Any) -> Any:
        headers = {"Authorization": f"Bearer {person.token}", "Idempotency-Key": next(self.keys)}
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                reply = self.client.post(f"{choice(self.urls)}/api/v1/{path}", json=body, headers=headers)
                if reply.status_code < 500 and reply.status_code != 429:
                    self.done += 1
                    return reply.raise_for_status().json()
            except httpx.ConnectError:
                # It never left, so it is not counted as sent twice.
                self.repeated -= 1
            except httpx.TransportError:
                pass
            self.repeated += 1
            time.sleep(0.2)
        raise TimeoutError(f"Nobody answered {path}")
