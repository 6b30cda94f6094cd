"""Online rating look-ups, against a stand-in for the sites."""

import threading
from base64 import urlsafe_b64encode
from hashlib import sha256
from urllib.parse import parse_qsl, urlsplit

import pytest

from accounts.models import Player
from ratings.models import Lookup
from ratings.online import sites
from ratings.tasks import run_lookups
from tests.club import api, browser, later
from tests.ratings.stand_in import stand_in
from tests.services import free_port

LICHESS, PROFILE, STATS = "/api/user/ana", "/pub/player/ana", "/pub/player/ana/stats"


def perf(rating, games=50, **more):
    return {"rating": rating, "rd": 60, "games": games, **more}


def lichess(**perfs):
    return {"username": "Ana", "perfs": perfs}


def stat(rating, rd=50):
    return {"last": {"rating": rating, "rd": rd}, "record": {"win": 9, "loss": 9, "draw": 1}}


@pytest.fixture
def site(club, settings):
    with stand_in() as server:
        settings.ONLINE_SITES = dict.fromkeys(settings.ONLINE_SITES, server.url)
        yield server


def ask(player, where="lichess", username="ana"):
    return api(player).post(f"/api/v1/players/{player.pk}/lookup/", {"site": where, "username": username})


def outcome(player):
    level = player.levels.first()
    return level.rating if level else player.lookups.get().problem


CASES = {
    "the slowest settled": (
        {LICHESS: lichess(classical=perf(1900, 3, prov=True), rapid=perf(1700), blitz=perf(1500))},
        1700,
    ),
    "all provisional": (
        {LICHESS: lichess(rapid=perf(1700, 2, prov=True), blitz=perf(1500, 8, prov=True))},
        1500,
    ),
    "held to 2600": ({LICHESS: lichess(blitz=perf(3050))}, 2600),
    "never played": ({LICHESS: lichess(rapid=perf(1500, 0, prov=True), bullet=perf(2000))}, "unrated"),
    "disabled": ({LICHESS: {"username": "Ana", "disabled": True}}, "closed"),
    "marked": ({LICHESS: {**lichess(rapid=perf(2400)), "tosViolation": True}}, "flagged"),
    "no such name": ({LICHESS: (404, "<html>")}, "unknown"),
    "an HTML error": ({LICHESS: (502, "<html>Bad gateway</html>")}, "garbled"),
    "a Wi-Fi portal": ({LICHESS: (200, "<html>Buy a pint</html>")}, "garbled"),
    "the wrong shape": ({LICHESS: {"username": "Ana", "perfs": ["rapid"]}}, "garbled"),
    "no number": ({LICHESS: lichess(rapid=perf(float("nan")))}, "garbled"),
    "endless": ({LICHESS: (200, " " * 1_100_000)}, "garbled"),
    "rapid first": (
        {PROFILE: {"status": "basic"}, STATS: {"chess_rapid": stat(1300), "chess_blitz": stat(1100)}},
        1300,
    ),
    "held to 400": ({PROFILE: {"status": "basic"}, STATS: {"chess_blitz": stat(150)}}, 400),
    "unplayed": ({PROFILE: {"status": "basic"}, STATS: {"chess_daily": stat(1200)}}, "unrated"),
    "closed": ({PROFILE: {"status": "closed:fair_play_violations"}}, "closed"),
    "gone": ({PROFILE: (410, "{}")}, "closed"),
    "refused": ({PROFILE: (403, "<html>")}, "refused"),
    "renamed": (
        {PROFILE: (301, "", ("Location", "/new")), "/new": {}, STATS: {"chess_rapid": stat(1300)}},
        1300,
    ),
    "sent elsewhere": ({PROFILE: (301, "", ("Location", "http://127.0.0.1:1/"))}, "garbled"),
    "sent in circles": ({PROFILE: (301, "", ("Location", PROFILE))}, "garbled"),
}


@pytest.mark.parametrize("case", CASES)
def test_each_reply_gives_a_level_or_a_cause(club, site, case):
    replies, expected = CASES[case]
    site.replies.update(replies)
    ask(club.ana, "lichess" if LICHESS in replies else "chesscom")
    assert site.asked == []

    run_lookups()

    assert outcome(club.ana) == expected
    assert "contact: " in site.asked[0][2]["User-Agent"]
    assert "localhost" not in site.asked[0][2]["User-Agent"]


def test_a_429_rests_the_site_for_a_minute_for_everyone(club, site):
    site.replies[LICHESS] = 429, ""
    ask(club.ana)
    ask(club.ben)
    for seconds in 0, 30, 58:
        with later(seconds=seconds):
            run_lookups()
    assert len(site.asked) == 1

    site.replies[LICHESS] = lichess(rapid=perf(1700))
    with later(seconds=62):
        run_lookups()
    assert outcome(club.ana) == outcome(club.ben) == 1700


def test_a_site_that_hangs_is_tried_less_and_less_and_then_given_up(club, site, monkeypatch):
    monkeypatch.setattr(sites, "TIMEOUT_SECONDS", 0.2)
    site.replies[LICHESS] = never = threading.Event()
    ask(club.ana)
    tries = []
    for seconds in 0, 2, 10, 20, 40, 100, 130, 9999:
        with later(seconds=seconds):
            run_lookups()
        tries.append(len(site.asked))
    never.set()
    assert tries == [1, 1, 2, 2, 3, 3, 4, 4]
    assert (Lookup.objects.get().status, outcome(club.ana)) == ("failed", "unreachable")


def test_with_no_internet_the_player_is_told_and_types_the_number(club):
    ana, path = browser(club.ana), f"/players/{club.ana.pk}/level/"
    ana.post(path, {"site": "lichess", "username": "ana"})
    run_lookups()
    assert "no internet" in ana.get(path).text

    ana.post(path, {"level": "unknown", "number": "1873"})

    assert (outcome(club.ana), Lookup.objects.count()) == (1873, 0)
    assert "1873" not in ana.get(path).text


def test_a_rating_found_after_the_first_game_waits_for_an_organizer(club, site):
    site.replies[LICHESS] = lichess(rapid=perf(1873))
    ask(club.ana)
    club.play(club.ana, club.ben)
    run_lookups()
    assert not club.ana.levels.exists()
    assert "Strong (Lichess)" in browser(club.olga).get("/inbox/").text


def test_a_name_cannot_steer_the_request(club, site):
    assert ask(club.ana, username="../account").data["code"] == "bad_username"


def test_linking_lichess_uses_pkce_and_hands_the_token_back(club, site):
    site.replies.update({"/api/token": {"access_token": "t0ken"}, "/api/account": lichess(rapid=perf(1700))})
    ana = browser(club.ana)
    ana.post("/lichess/")
    ana.get("/lichess/back/", {"code": "c0de", "state": "forged"})
    assert not Lookup.objects.exists()

    sent = dict(parse_qsl(urlsplit(ana.post("/lichess/").url).query))
    ana.get("/lichess/back/", {"code": "c0de", "state": sent["state"]})
    run_lookups()

    exchange, account, revoke = site.asked
    assert (
        urlsafe_b64encode(sha256(exchange[3]["code_verifier"].encode()).digest()).decode()
        == sent["code_challenge"] + "="
    )
    assert (exchange[3]["code"], exchange[3]["redirect_uri"]) == ("c0de", sent["redirect_uri"])
    assert (account[2]["Authorization"], revoke[0]) == ("Bearer t0ken", "DELETE")
    assert list(Lookup.objects.values_list("username", "is_verified", "grant")) == [("Ana", True, None)]
    assert outcome(club.ana) == 1700


@pytest.fixture
def linking(club, site):
    """Ana is back from Lichess with a code."""
    site.replies.update({"/api/token": {"access_token": "t0ken"}, "/api/account": lichess(rapid=perf(1700))})
    ana = browser(club.ana)
    state = dict(parse_qsl(urlsplit(ana.post("/lichess/").url).query))["state"]
    ana.get("/lichess/back/", {"code": "c0de", "state": state})


def methods_after_every_retry(site):
    for minutes in range(2, 12, 2):
        with later(minutes=minutes):
            run_lookups()
    assert Lookup.objects.get().grant is None
    return [method for method, *_rest in site.asked]


@pytest.mark.parametrize(
    ("path", "status", "methods", "expected"),
    [
        ("/api/account", 502, ["POST", "GET", "GET", "DELETE"], 1700),
        ("/api/account", 429, ["POST", "GET", "GET", "DELETE"], 1700),
        ("/api/account", 401, ["POST", "GET", "DELETE"], "refused"),
        ("/api/token", 429, ["POST", "POST", "GET", "DELETE"], 1700),
        ("/api/token", 502, ["POST"], "garbled"),
    ],
)
def test_a_link_that_fails_once_never_sends_a_code_that_may_be_spent(
    club, site, linking, path, status, methods, expected
):
    good, site.replies[path] = site.replies[path], (status, "")
    run_lookups()
    site.replies[path] = good
    assert (methods_after_every_retry(site), outcome(club.ana)) == (methods, expected)


def test_a_code_that_never_reached_lichess_is_sent_again(club, site, linking, settings):
    settings.ONLINE_SITES["lichess"] = f"http://127.0.0.1:{free_port()}"
    run_lookups()
    settings.ONLINE_SITES["lichess"] = site.url
    assert (methods_after_every_retry(site), outcome(club.ana)) == (["POST", "GET", "DELETE"], 1700)


def test_a_link_that_is_given_up_hands_the_token_back_too(site, linking):
    site.replies["/api/account"] = 502, ""
    assert methods_after_every_retry(site) == ["POST", *["GET"] * 4, "DELETE"]


def test_a_worker_that_dies_with_the_code_on_its_way_does_not_send_it_again(club, site, linking, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sites, "trade_lichess_code", lambda *arguments: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            run_lookups()
    assert (methods_after_every_retry(site), outcome(club.ana)) == ([], "unreachable")


def test_a_player_who_has_gone_meanwhile_gets_no_level_and_holds_nobody_up(club, site):
    site.replies[LICHESS] = lichess(rapid=perf(1700))
    ask(club.ana)
    ask(club.ben)
    Player.objects.filter(pk=club.ana.pk).update(gone="merged")
    run_lookups()
    assert (club.ana.levels.count(), club.ana.lookups.count(), outcome(club.ben)) == (0, 0, 1700)


def ogs(name="Ana", rating=1925, deviation=70):
    return {"username": name, "ratings": {"overall": {"rating": rating, "deviation": deviation}}}


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        ([ogs("Anatole", 900), ogs()], "1d"),
        ([ogs(rating=1500)], "6k"),
        ([ogs(deviation=160)], "unrated"),
        ([], "unknown"),
    ],
)
def test_an_ogs_rating_converts_through_its_rank(club, site, results, expected):
    club.takes_up("go")
    site.replies["/api/v1/players?username=ana"] = {"results": results}
    assert ask(club.ana).data["code"] == "wrong_site"
    ask(club.ana, "ogs")
    run_lookups()
    assert (club.ana.lookups.get().problem or club.ana.levels.get().rank) == expected
