"""Clients for the Lichess, chess.com and OGS APIs. Each reads one account's rating."""

import json
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from math import log
from typing import Any, NamedTuple

import httpx
from django.conf import settings

from ratings.engine.disciplines import RANKED
from ratings.engine.ranks import STRONGEST_DAN
from ratings.models import Lookup, Source

Problem = Lookup.Problem

TIMEOUT_SECONDS = 5
_LARGEST_REPLY = 1_000_000
_MOST_REDIRECTS = 3
_PROBLEM_BY_STATUS = {
    400: Problem.REFUSED,
    401: Problem.REFUSED,
    403: Problem.REFUSED,
    404: Problem.UNKNOWN,
    410: Problem.CLOSED,
    429: Problem.BUSY,
}


def open_client(site: str) -> httpx.Client:
    """Return a client for the site. Its user agent has the host's contact, which chess.com asks for."""
    headers = {"User-Agent": settings.USER_AGENT, "Accept": "application/json"}
    return httpx.Client(base_url=settings.ONLINE_SITES[site], headers=headers, timeout=TIMEOUT_SECONDS)


class NoRatingError(Exception):
    """The site gave no usable rating. `problem` says why."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @property
    def was_turned_away(self) -> bool:
        """Whether it is certain that the site did not act on the request."""
        never_arrived = isinstance(self.__cause__, httpx.ConnectError | httpx.ConnectTimeout)
        return never_arrived or self.problem == Problem.BUSY


class Account(NamedTuple):
    username: str
    rating: float


def read_account(client: httpx.Client, site: str, username: str) -> Account:
    """Return the account's name and rating, or raise NoRatingError."""
    with _failures_as_problems():
        return _READERS[site](client, username)


def trade_lichess_code(client: httpx.Client, grant: dict[str, str]) -> str:
    """Exchange the code from signing in for a token. Lichess accepts a code only once."""
    with _failures_as_problems():
        reply = _request_json(
            client, "POST", "/api/token", data={"grant_type": "authorization_code", **grant}
        )
        if not re.fullmatch(r"[!-~]+", token := reply["access_token"]):
            raise NoRatingError(Problem.GARBLED)
        return str(token)


def read_own_lichess_account(client: httpx.Client, token: str) -> Account:
    """Return the account to which the token belongs, or raise NoRatingError."""
    with _failures_as_problems():
        return _parse_lichess_account(
            _request_json(client, "GET", "/api/account", headers=_make_auth_header(token))
        )


def revoke_lichess_token(client: httpx.Client, token: str) -> None:
    with suppress(httpx.HTTPError):
        client.delete("/api/token", headers=_make_auth_header(token))


def _make_auth_header(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


@contextmanager
def _failures_as_problems() -> Iterator[None]:
    """Turn network errors and replies of an unexpected shape into NoRatingError."""
    try:
        yield
    except httpx.HTTPError as error:
        raise NoRatingError(Problem.UNREACHABLE) from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise NoRatingError(Problem.GARBLED) from error


def _read_lichess(client: httpx.Client, username: str) -> Account:
    return _parse_lichess_account(_request_json(client, "GET", f"/api/user/{username}"))


def _parse_lichess_account(user: Any) -> Account:
    if user.get("disabled"):
        raise NoRatingError(Problem.CLOSED)
    if user.get("tosViolation"):
        raise NoRatingError(Problem.FLAGGED)
    perfs = (user.get("perfs", {}).get(speed, {}) for speed in ("classical", "rapid", "blitz"))
    return Account(
        user["username"],
        _pick_rating([(p["rating"], p["games"], p.get("prov", False)) for p in perfs if p.get("games")]),
    )


def _read_chesscom(client: httpx.Client, username: str) -> Account:
    path = f"/pub/player/{username.lower()}"
    if _request_json(client, "GET", path).get("status", "").startswith("closed"):
        raise NoRatingError(Problem.CLOSED)
    stats = _request_json(client, "GET", f"{path}/stats")
    ratings = []
    for kind in (stats[name] for name in ("chess_rapid", "chess_blitz") if "last" in stats.get(name, {})):
        games = sum(kind.get("record", {}).get(result, 0) for result in ("win", "loss", "draw"))
        ratings.append((kind["last"]["rating"], games, kind["last"].get("rd", 0) > 110))
    return Account(username, _pick_rating(ratings))


def _read_ogs(client: httpx.Client, username: str) -> Account:
    results = _request_json(client, "GET", "/api/v1/players", params={"username": username})["results"]
    found = next((each for each in results if each["username"].casefold() == username.casefold()), None)
    if found is None:
        raise NoRatingError(Problem.UNKNOWN)
    overall = found.get("ratings", {}).get("overall")
    # A provisional OGS rating is little more than the site's default.
    if not overall or overall["deviation"] >= 160:
        raise NoRatingError(Problem.UNRATED)
    # OGS has its own rating scale, so convert through its rank number, on which 1 dan begins at 30.
    grade = 23.15 * log(_pick_rating([(overall["rating"], 1, False)]) / 525) - 30
    return Account(found["username"], RANKED["go"].rating_at(min(grade, STRONGEST_DAN)))


def _pick_rating(slowest_first: list[tuple[Any, int, bool]]) -> float:
    """Return the slowest speed's rating that is not provisional, or else the most played speed's.

    Each item is (rating, games, is provisional).
    """
    if not slowest_first:
        raise NoRatingError(Problem.UNRATED)
    rating = float(max(slowest_first, key=lambda each: (not each[2], each[1] if each[2] else 0))[0])
    if not 0 < rating < 5000:
        raise NoRatingError(Problem.GARBLED)
    return rating


def _request_json(client: httpx.Client, method: str, path: str, **options: Any) -> Any:
    request = client.build_request(method, path, **options)
    for _ in range(_MOST_REDIRECTS):
        reply = client.send(request, stream=True)
        try:
            if reply.is_success:
                return json.loads(_read_body(reply))
        finally:
            reply.close()
        redirect = reply.next_request
        # A renamed account redirects. A redirect to another host is never followed.
        if redirect is None or (redirect.url.scheme, redirect.url.netloc) != (
            request.url.scheme,
            request.url.netloc,
        ):
            break
        request = redirect
    raise NoRatingError(_PROBLEM_BY_STATUS.get(reply.status_code, Problem.GARBLED))


def _read_body(reply: httpx.Response) -> bytes:
    """Return the reply's body, or raise NoRatingError if it is too large or arrives too slowly."""
    body, deadline = b"", time.monotonic() + TIMEOUT_SECONDS
    for chunk in reply.iter_bytes():
        body += chunk
        if len(body) > _LARGEST_REPLY or time.monotonic() > deadline:
            raise NoRatingError(Problem.GARBLED)
    return body


_READERS: dict[str, Callable[[httpx.Client, str], Account]] = {
    Source.LICHESS: _read_lichess,
    Source.CHESSCOM: _read_chesscom,
    Source.OGS: _read_ogs,
}
SITES = [(site, Source(site).label) for site in _READERS]
# Lichess and chess.com take the name into the path, and OGS into the query.
USERNAMES: dict[str, str] = {
    Source.LICHESS: r"[A-Za-z0-9_-]{2,30}",
    Source.CHESSCOM: r"[A-Za-z0-9_-]{2,30}",
    Source.OGS: r"[\w .+@-]{1,50}",
}
