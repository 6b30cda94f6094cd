import pytest
from django.core.exceptions import PermissionDenied

from accounts.guests import new_guest
from accounts.models import Player
from castles.links import issue_link
from tests.club import browser, later
from tests.forms import form_at

pytestmark = pytest.mark.both_databases


@pytest.fixture
def parent(club):
    """No member, and with only a name. They have hidden Kid's rating."""
    parent = new_guest("Parent").player
    Player.objects.filter(pk=club.kid.pk).update(guardian=parent, privacy="only_me")
    club.kid.refresh_from_db()
    return parent


def link_from(client, path, button):
    return form_at(client, path, button).send(button).context["url"].removeprefix("http://testserver")


def sees_kids_rating(club, client):
    return client.get(f"/api/v1/players/{club.kid.pk}/").json().get("rating") is not None


@pytest.mark.parametrize("phone", ["new", "signed in"])
def test_handing_a_child_their_player_keeps_only_me(club, parent, phone):
    path = link_from(browser(parent), f"/settings/wards/{club.kid.pk}/", "their own phone")
    child = browser(new_guest("Kiddo").player if phone == "signed in" else None)
    child.post(path)
    assert [sees_kids_rating(club, each) for each in (child, browser(club.olga))] == [True, False]


def test_a_guardian_hands_over_to_another(club, parent):
    other = browser()
    other.post(
        link_from(browser(parent), f"/settings/wards/{club.kid.pk}/", "another guardian"), {"name": "Gran"}
    )
    assert [sees_kids_rating(club, each) for each in (other, browser(parent))] == [True, False]


def test_a_guardian_from_an_organizers_link_waits_a_week_and_can_be_turned_out(club, parent):
    other = browser()
    other.post(
        link_from(browser(club.olga), f"/c/rooks/members/{club.kid.pk}/", "another guardian"),
        {"name": "Gran"},
    )

    assert not sees_kids_rating(club, other)
    assert (
        other.post(f"/settings/wards/{club.kid.pk}/", {"name": "Kid", "privacy": "public"}).status_code == 403
    )
    for act in "claim-link", "guardian-link", "erase":
        assert other.post(f"/players/{club.kid.pk}/{act}/", {"sure": "on"}).status_code == 403
    with later(days=8):
        assert sees_kids_rating(club, other)
        assert browser(parent).post(f"/players/{club.kid.pk}/take-back/").status_code == 404

    form_at(browser(parent), "/notices/", "take them back").send()
    assert [sees_kids_rating(club, each) for each in (other, browser(parent))] == [False, True]


def test_one_castle_cannot_replace_the_guardian_of_a_child_who_is_in_two(club, parent):
    club.admit(club.kid, club.elsewhere)
    with pytest.raises(PermissionDenied, match="another Castle"):
        issue_link(actor=club.olga, player=club.kid, kind="guardian")


def test_a_guardian_who_lost_their_phone_is_let_back_in(club, parent):
    phone = browser()
    phone.post(link_from(browser(club.olga), f"/c/rooks/members/{club.kid.pk}/", "guardian lost their phone"))
    assert phone.get("/api/v1/me/wards/").json()["count"] == 1
    assert club.castle.log.first().action == "recovered"


def test_a_recovery_link_asks_before_it_signs_out_another_name_only_player(club, parent):
    phone = browser(club.admit(new_guest("Gus").player))
    form = form_at(phone, issue_link(actor=club.olga, player=parent, kind="recovery")[1], "Yes")
    assert "Sign out Gus, who has no way to sign in again" in form.send().text
    assert phone.get("/api/v1/me/").json()["name"] == "Gus"
    form.send(sign_out="on")
    assert phone.get("/api/v1/me/").json()["name"] == "Parent"
