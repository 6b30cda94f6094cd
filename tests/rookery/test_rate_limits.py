from datetime import UTC, datetime

import pytest
import time_machine
from django.apps import apps
from django.contrib.sessions.models import Session
from django.core import serializers

from accounts import rate_limits
from castles.access_links import issue_link
from tests.club import PASSWORD, api, browser, later

pytestmark = pytest.mark.usefixtures("standing_still")


@pytest.fixture
def standing_still():
    with time_machine.travel(datetime(2026, 6, 9, 18, tzinfo=UTC), tick=False):
        yield


def test_a_pub_full_of_newcomers_behind_one_address_all_get_in(club):
    door = club.castle.invitations.get().get_absolute_url()
    for n in range(80):
        phone = browser()
        assert phone.post("/join/", {"code": "mistyped"}).status_code == 200
        assert phone.post(door, {"name": f"Newcomer {n}"}).status_code == 302
        assert browser().post("/sign-in/", {"login": "ana", "password": PASSWORD}).status_code == 302


@pytest.mark.parametrize("path", ["/join/{}/", "/tv/{}/", "/link/{}/", "/setup/{}/", "/api/v1/tv/{}/"])
def test_guessing_codes_is_stopped_for_that_address_for_a_while(club, path):
    door, guesser = club.castle.invitations.get().get_absolute_url(), browser()
    statuses = [guesser.get(path.format(n)).status_code for n in range(rate_limits.WRONG_CODES.most + 1)]
    assert statuses == [404] * rate_limits.WRONG_CODES.most + [429]
    assert guesser.get(door)["Retry-After"] == "300"
    assert guesser.get(door, REMOTE_ADDR="127.0.0.2").status_code == 200
    with later(minutes=5):
        assert guesser.get(door).status_code == 200


@pytest.mark.parametrize("by_api", [False, True])
def test_an_organizer_can_revoke_an_invitation_while_their_address_is_stopped(club, by_api):
    invitation = club.castle.invitations.get()
    for n in range(rate_limits.WRONG_CODES.most):
        browser().get(f"/join/{n}/")
    assert browser().get(invitation.get_absolute_url()).status_code == 429

    if by_api:
        api(club.olga).delete(f"/api/v1/castles/rooks/invitations/{invitation.code}/")
    else:
        browser(club.olga).post(f"/c/rooks/invitations/{invitation.code}/revoke/")

    assert browser().get(invitation.get_absolute_url(), REMOTE_ADDR="127.0.0.2").status_code == 404


def test_behind_a_proxy_a_visitor_cannot_choose_their_address(club, settings):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1

    def guess(forwarded):
        return browser().post("/join/", {"code": "x"}, headers={"X-Forwarded-For": forwarded}).status_code

    assert [guess(f"10.0.0.{n}, 192.0.2.1") for n in range(101)][-2:] == [200, 429]
    assert guess("192.0.2.2") == 200


def test_one_persons_flood_of_reports_stops_nobody_else_and_loses_nothing(club):
    game, ben = club.add(club.ana, club.ben), api(club.ben)
    for _ in range(rate_limits.CHANGES.most):
        assert ben.post("/api/v1/games/").status_code == 400
    refused = ben.post(f"/api/v1/games/{game.pk}/report/", {"result": "1-0"})
    assert (refused.status_code, refused.data["code"], refused["Retry-After"]) == (429, "throttled", "60")
    # Not the outbox's JSON, so the phone keeps the result and sends it again.
    tapped = browser(club.ben).post(f"/games/{game.pk}/report/", headers={"X-Outbox": str(club.ben.pk)})
    assert tapped.status_code == 429
    assert ben.get("/api/v1/me/").status_code == 200
    assert api(club.ana).post("/api/v1/games/").status_code == 400
    with later(minutes=1):
        assert ben.post(f"/api/v1/games/{game.pk}/report/", {"result": "1-0"}).data["status"] == "confirmed"


def test_uploads_joining_and_passwords_have_limits_of_their_own(club):
    olga, door = browser(club.olga), club.elsewhere.invitations.get().get_absolute_url()
    assert [olga.post("/c/rooks/import/").status_code for _ in range(61)][-2:] == [200, 429]
    assert api(club.olga).post("/api/v1/castles/rooks/uploads/", {"text": "Name"}).status_code == 429
    assert [olga.post(door).status_code for _ in range(61)][-2:] == [302, 429]
    for password in ["wrong"] * 5 + [PASSWORD]:
        reply = browser().post("/sign-in/", {"login": "ana", "password": password})
    assert "Too many failed" in reply.text
    reply = api().post("/api/v1/auth/sign-in/", {"username": "ana", "password": PASSWORD})
    assert (reply.status_code, reply["Retry-After"]) == (429, "300")


def test_a_copy_of_the_database_holds_nothing_that_signs_anyone_in(club):
    ana = browser(club.ana)
    token = (
        api(club.ana)
        .post("/api/v1/me/tokens/", {"name": "New"}, headers={"Idempotency-Key": "1"})
        .data["token"]
    )
    link = issue_link(actor=club.olga, player=club.kid, kind="claim")[1].split("/")[-2]
    everything = serializers.serialize(
        "json", (row for model in apps.get_models() for row in model._base_manager.all())
    )
    assert not any(secret in everything for secret in (ana.cookies["rookery"].value, token, link, PASSWORD))

    thief = browser()
    thief.cookies["rookery"] = Session.objects.get().pk
    assert (thief.get("/settings/").status_code, ana.get("/settings/").status_code) == (302, 200)
    ana.post("/sign-out/")
    assert not Session.objects.exists()
