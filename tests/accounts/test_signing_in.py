import re
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.guests import create_guest
from accounts.host import make_password_reset_path, make_setup_path
from accounts.models import User
from castles.access import is_organizer
from castles.founding import found_castle
from castles.host import make_host
from castles.models import AuditEntry, Castle
from tests.club import PASSWORD, api, browser, command, later

HOST = {
    "name": "Hope",
    "username": "hope",
    "password1": PASSWORD,
    "castle-name": "Pawns",
    "castle-time_zone": "UTC",
}


def signs_in(username, password):
    return browser().post("/sign-in/", {"login": username, "password": password}).status_code == 302


def test_signing_up_makes_a_player_and_returns_to_the_invitation(club):
    link = club.castle.invitations.get().get_absolute_url()
    details = {"name": " Zoë  Li ", "username": "Zoe", "password1": PASSWORD, "next": link}

    assert browser().post("/sign-up/", details).url == link

    user = User.objects.get(username="zoe")
    assert (user.player.name, user.player.privacy, user.is_superuser) == ("Zoë Li", "castles", False)
    assert signs_in("ZOE", PASSWORD)


def test_a_weak_password_is_refused_and_the_form_keeps_the_rest(club):
    page = browser().post("/sign-up/", {"name": "Zoë", "username": "zoe", "password1": "password"}).text
    assert "too common" in page
    assert 'value="Zoë"' in page


def test_guessing_passwords_is_cut_off(club):
    assert not any(signs_in("ana", f"guess {n}") for n in range(5))
    assert not signs_in("ana", PASSWORD)
    assert signs_in("ben", PASSWORD)


def test_the_setup_link_makes_the_host_and_a_castle_once(club):
    link = make_setup_path()
    assert browser().post(link[:-2] + "/", HOST).status_code == 404

    browser().post(link, HOST)

    assert is_organizer(User.objects.get(is_superuser=True).player, Castle.objects.get(name="Pawns"))
    assert browser().post(link, {**HOST, "username": "second"}).status_code == 404


def test_the_setup_link_expires(club):
    link = make_setup_path()
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        assert browser().get(link).status_code == 404


def test_the_host_takes_over_a_castle_that_was_imported_before(club):
    imported = found_castle(actor=None, name="Imported")
    answers = {**HOST, "castle-name": "", "castle-time_zone": "Asia/Tokyo"}
    assert browser().post(make_setup_path(), answers).url == imported.get_absolute_url()
    assert Castle.objects.get(time_zone="Asia/Tokyo") == imported
    host = User.objects.get(username="hope").player
    assert [is_organizer(host, castle) for castle in (imported, club.castle)] == [True, False]


def test_without_mail_the_host_issues_a_link_that_works_once(club):
    make_host(club.otto.user)
    assert "Ask its host" in browser().get("/password/reset/").text
    link = re.search(r"/password/reset/[\w-]+/", browser(club.otto).post(f"/host/reset/{club.ana.pk}/").text)[
        0
    ]

    ana = browser()
    ana.post(ana.get(link).url, {"password1": "a-brand-new-one", "password2": "a-brand-new-one"})

    assert signs_in("ana", "a-brand-new-one")
    spent = browser().get(link, follow=True).text
    assert ("invalid" in spent, "no longer works" in spent, "Bad Token" in spent) == (True, True, False)
    assert AuditEntry.objects.filter(action="reset_link", actor=club.otto, player=club.ana).exists()


def test_a_program_can_sign_up_sign_in_and_reset(club):
    details = {"username": "zoe", "password": PASSWORD}
    assert api().post("/api/v1/auth/sign-up/", {"name": "Zoë", **details}).status_code == 201
    assert "username" in api().post("/api/v1/auth/sign-up/", {"name": "Zoë", **details}).data["errors"]
    token = api().post("/api/v1/auth/sign-in/", details).data["token"]
    me = api().get("/api/v1/me/", HTTP_AUTHORIZATION=f"Bearer {token}").data
    assert me["name"] == "Zoë"

    make_host(club.otto.user)
    key = api(club.otto).post(f"/api/v1/host/logins/{me['id']}/reset-link/").data["url"].split("/")[-2]
    reset = {"key": key, "password": "a-brand-new-one"}
    assert [api().post("/api/v1/auth/reset/password/", reset).status_code for _ in range(2)] == [204, 400]
    assert api().post("/api/v1/auth/sign-in/", details).data["code"] == "not_signed_in"


@pytest.mark.parametrize("how", ["reset page", "reset through the API", "change", "command"])
def test_a_new_password_revokes_the_tokens_of_that_login_alone(club, monkeypatch, how):
    ana, ben, new = api(club.ana), api(club.ben), "a-brand-new-one"
    link, twice = make_password_reset_path(club.ana.user), {"password1": new, "password2": new}
    if how == "reset page":
        phone = browser()
        phone.post(phone.get(link).url, twice)
    elif how == "reset through the API":
        api().post("/api/v1/auth/reset/password/", {"key": link.split("/")[-2], "password": new})
    elif how == "change":
        assert browser(club.ana).post("/settings/password/", {"oldpassword": PASSWORD, **twice}).url
    else:
        monkeypatch.setattr("getpass.getpass", lambda prompt: new)
        command("changepassword", "ana")

    assert signs_in("ana", new)
    assert [each.get("/api/v1/me/").status_code for each in (ana, ben)] == [401, 200]


def test_a_guests_first_password_keeps_the_token_that_set_it(club):
    gus = api(create_guest("Gus").player)
    assert gus.post("/api/v1/me/password/", {"username": "gus", "password": PASSWORD}).status_code == 204
    assert gus.get("/api/v1/me/").status_code == 200


def test_a_session_lasts_a_year_from_its_last_use(club):
    gus = browser(create_guest("Gus").player)
    for days in 300, 600, 900:
        with later(days=days):
            reply = gus.get("/settings/")
        assert (reply.status_code, reply.cookies["rookery"]["max-age"]) == (200, 365 * 24 * 3600)
    with later(days=900 + 366):
        assert gus.get("/settings/").status_code == 302


def test_a_session_is_renewed_once_a_day_at_most(club):
    ana, renewals = browser(club.ana), []
    for hours in 0, 23, 25, 26, 48, 50:
        with later(hours=hours), CaptureQueriesContext(connection) as queries:
            ana.get("/")
        renewals.append(sum(each["sql"].startswith('UPDATE "django_session"') for each in queries))
    assert renewals == [0, 0, 1, 0, 0, 1]
