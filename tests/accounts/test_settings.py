"""The Settings page, and the pages behind it."""

import re

import pytest
from allauth.account.models import EmailAddress
from django.core import mail

from accounts.guests import create_guest, is_guest
from accounts.models import Player
from castles.access_links import issue_link
from tests.club import PASSWORD, api, browser, later


@pytest.fixture
def gus(club, settings):
    settings.EMAIL_URL = "smtp://mail.invalid"
    return club.admit(create_guest("Gus").player)


@pytest.fixture
def new_phone(club, gus):
    Player.objects.filter(pk=gus.pk).update(privacy="only_me")
    phone = browser()
    phone.post(issue_link(actor=club.olga, player=gus, kind="recovery")[1])
    return phone


def guard_of(page):
    return {
        name: re.search(rf'name="{name}" value="([^"]+)"', page.text)[1] for name in ("form_key", "shown")
    }


def test_an_address_is_a_way_in_only_once_it_is_confirmed(club, gus):
    phone = browser(gus)
    phone.post("/settings/email/", {"email": "gus@example.org", "action_add": ""})

    page = phone.get("/settings/").text
    assert "gus@example.org is not confirmed yet" in page
    assert "You have no way to sign in again" in page
    assert issue_link(actor=club.olga, player=gus, kind="recovery")

    phone.post("/settings/email/", {"email": "gus@example.org", "action_send": ""})
    phone.post(re.search(r"/confirm-email/\S+", mail.outbox[-1].body)[0])
    assert not is_guest(gus.user)
    assert "gus@example.org is confirmed" in phone.get("/settings/email/").text
    assert "only way in" not in phone.get("/settings/password/new/").text


def test_a_code_through_the_api_confirms_the_address(gus):
    address = {"email": EmailAddress.objects.create(user=gus.user, email="gus@example.org").email}
    api().post("/api/v1/auth/code/", address)
    code = re.search(r"^[A-Z0-9-]{6,}$", mail.outbox[0].body, re.MULTILINE)[0]
    assert api().post("/api/v1/auth/code/sign-in/", {**address, "code": code}).status_code == 201
    assert not is_guest(gus.user)


def test_after_a_recovery_each_page_says_how_long_to_wait_and_none_offers_a_dead_end(new_phone):
    with later(days=4, minutes=30):
        page = new_phone.get("/settings/").text
        assert page.count("in about 2\xa0days, 23\xa0hours") == 3
        for link in re.findall(r'<a [^>]*href="(/[^"]*)"', page):
            assert new_phone.get(link, follow=True).status_code == 200, link
        for path in "/settings/password/", "/settings/password/new/", "/settings/email/":
            assert f'href="{path}"' not in page
            closed = new_phone.get(path, follow=True)
            assert (closed.status_code, "<form" in closed.text) == (200, False)
            assert "in about 2\xa0days, 23\xa0hours" in closed.text
        refused = new_phone.post("/settings/email/", {"email": "x@example.org", "action_add": ""})
        assert (refused.status_code, EmailAddress.objects.count()) == (403, 0)
    with later(days=7, minutes=1):
        assert "in about" not in new_phone.get("/settings/").text
        assert new_phone.post("/settings/password/new/", {"username": "gus", "password": PASSWORD}).url


def test_opening_a_hidden_rating_too_soon_is_refused_on_the_form_which_keeps_the_rest(new_phone, gus):
    refused = new_phone.post("/settings/", {"name": "Gustav", "privacy": "public"})
    assert refused.status_code == 403
    assert "Nothing was saved. This has to wait until 7 days" in refused.text
    assert 'value="Gustav"' in refused.text
    assert Player.objects.values_list("name", "privacy").get(pk=gus.pk) == ("Gus", "only_me")


def test_a_settings_form_left_open_does_not_undo_a_newer_choice(club):
    laptop = browser(club.ana)
    form = {**guard_of(laptop.get("/settings/")), "name": "Ana B", "privacy": "castles"}
    api(club.ana).patch("/api/v1/me/", {"privacy": "only_me"})

    asked = laptop.post("/settings/", form)

    assert (asked.status_code, "Who sees the rating: Only me" in asked.text) == (409, True)
    assert Player.objects.get(pk=club.ana.pk).privacy == "only_me"
    assert laptop.post("/settings/", form | guard_of(asked)).status_code == 302


def test_a_token_sent_for_twice_is_made_once_and_revoked_without_an_error(club):
    ana, form = browser(club.ana), {"name": "Script", "form_key": "1"}
    assert ana.post("/settings/tokens/", form).text == ana.post("/settings/tokens/", form).text
    path = f"/settings/tokens/{club.ana.user.tokens.get().pk}/revoke/"
    assert [ana.post(path, {"form_key": key}).status_code for key in "112"] == [302] * 3


@pytest.mark.parametrize(
    "path", ["/sign-out/", "/settings/password/", "/settings/email/", "/password/reset/"]
)
def test_each_of_allauths_forms_has_the_guard_and_one_csrf_field(club, gus, path):
    EmailAddress.objects.create(user=club.ana.user, email="ana@example.org")
    forms = re.findall(r"<form.*?</form>", browser(club.ana).get(path).text, re.DOTALL)
    assert {(form.count("csrfmiddlewaretoken"), form.count("form_key")) for form in forms} == {(1, 1)}
