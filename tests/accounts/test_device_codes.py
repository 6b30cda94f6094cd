"""A name-only account on a second device, such as an iPhone's home-screen app."""

import re

import pytest

from accounts import rate_limits
from accounts.guests import create_guest
from accounts.models import Player
from castles.access_links import issue_link
from tests.club import PASSWORD, api, browser, later
from tests.threads import at_once


@pytest.fixture
def gus(evening, club):
    return club.admit(create_guest("Gus").player)


def code_from(device):
    return re.search(r"[A-Z]{3}-[A-Z]{3}-[A-Z]{3}", device.post("/settings/device/").text)[0]


def signed_in_with(code):
    device = browser()
    device.post("/sign-in/device/", {"code": code})
    return device


def me(device):
    return device.get("/api/v1/me/").json().get("name")


def recovered(club, player):
    phone = browser()
    phone.post(issue_link(actor=club.olga, player=player, kind="recovery")[1])
    return phone


def test_a_code_signs_in_once_however_it_is_typed_and_the_first_device_stays(gus):
    safari = browser(gus)
    assert "/settings/device/" in safari.get("/settings/").text
    code = code_from(safari)

    app = signed_in_with(f" {code.lower().replace('-', ' ')} ")

    assert (me(app), me(safari)) == ("Gus", "Gus")
    assert "wrong, used or too old" in browser().post("/sign-in/device/", {"code": code}).text


def test_of_two_who_type_it_at_the_same_moment_one_gets_in(gus):
    code = code_from(browser(gus))
    assert set(at_once(*[lambda: me(signed_in_with(code))] * 2)) == {"Gus", None}


def test_a_code_ends_after_ten_minutes_or_with_the_next_one(gus):
    safari = browser(gus)
    replaced, kept = code_from(safari), code_from(safari)
    assert me(signed_in_with(replaced)) is None
    with later(minutes=9):
        assert me(signed_in_with(kept)) == "Gus"
    old = code_from(safari)
    with later(minutes=10, seconds=1):
        assert me(signed_in_with(old)) is None


def test_a_code_never_replaces_the_account_that_a_browser_has(club, gus):
    other, code = browser(create_guest("Hal").player), code_from(browser(gus))
    assert "already, as Hal" in other.post("/sign-in/device/", {"code": code}, follow=True).text
    assert (me(other), me(signed_in_with(code))) == ("Hal", "Gus")


def test_someone_with_a_password_gets_no_code(club):
    ana = browser(club.ana)
    assert "/settings/device/" not in ana.get("/settings/").text
    assert "You have a way to sign in" in ana.post("/settings/device/").text


def test_guessing_is_stopped_even_for_the_right_code(gus):
    code, guesser = code_from(browser(gus)), browser()
    for n in range(rate_limits.WRONG_CODES.most):
        assert guesser.post("/sign-in/device/", {"code": n}).status_code == 200
    assert guesser.post("/sign-in/device/", {"code": code}).status_code == 429


def test_a_code_from_a_recovered_phone_has_its_limits_and_cannot_cancel_the_recovery(club, gus):
    Player.objects.filter(pk=gus.pk).update(privacy="only_me")
    app = signed_in_with(code_from(recovered(club, gus)))

    assert "I did not ask for that" not in app.get("/").text
    assert "no recovery link for this device" in app.post("/recovery/cancel/", follow=True).text
    assert app.post("/settings/", {"name": "Gus", "privacy": "public"}).status_code == 403
    assert app.post("/settings/password/new/", {"username": "gus", "password": PASSWORD}).status_code == 403


def test_cancelling_a_recovery_ends_the_codes_and_devices_that_came_of_it(club, gus):
    old_phone, new_phone = browser(gus), recovered(club, gus)
    app, unused = signed_in_with(code_from(new_phone)), code_from(new_phone)
    old_phone.post("/recovery/cancel/")
    assert (me(app), me(signed_in_with(unused)), me(old_phone)) == (None, None, "Gus")


def test_a_device_from_before_a_recovery_can_cancel_it(club, gus):
    app = signed_in_with(code_from(browser(gus)))
    new_phone = recovered(club, gus)
    app.post("/recovery/cancel/")
    assert (me(app), me(new_phone)) == ("Gus", None)


def test_the_api_makes_and_takes_the_same_codes(club, gus):
    def sign_in(code):
        return api().post("/api/v1/auth/device-code/sign-in/", {"code": code})

    assert api(club.ana).post("/api/v1/me/device-code/").data["code"] == "has_way_in"
    assert me(signed_in_with(api(gus).post("/api/v1/me/device-code/").data["code"])) == "Gus"

    code = code_from(recovered(club, gus))
    bearer = {"Authorization": f"Bearer {sign_in(code).data['token']}"}
    assert api().delete("/api/v1/me/recovery/", headers=bearer).data["code"] == "no_recovery"
    refusals = [sign_in(code).json()["code"] for _ in range(rate_limits.WRONG_CODES.most + 1)]
    assert refusals[-2:] == ["not_signed_in", "throttled"]
