import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from accounts.guests import create_guest
from accounts.models import Player
from castles.access_links import issue_link
from castles.guardians import take_back_ward
from people.erasure import erase_player
from people.joining import join_and_check_in
from people.merges import propose_merge
from tests.club import browser, later
from tests.forms import form_at

pytestmark = pytest.mark.both_databases


@pytest.fixture
def parent(club):
    """No member, and with only a name. They have hidden Kid's rating."""
    parent = create_guest("Parent").player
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
    child = browser(create_guest("Kiddo").player if phone == "signed in" else None)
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
    phone = browser(club.admit(create_guest("Gus").player))
    form = form_at(phone, issue_link(actor=club.olga, player=parent, kind="recovery")[1], "Yes")
    assert "Sign out Gus, who has no way to sign in again" in form.send().text
    assert phone.get("/api/v1/me/").json()["name"] == "Gus"
    form.send(sign_out="on")
    assert phone.get("/api/v1/me/").json()["name"] == "Parent"


def test_a_replacing_guardian_cannot_yet_widen_privacy_merge_or_shake_off_the_parent(club, parent):
    Player.objects.filter(pk=club.kid.pk).update(privacy="castles")
    other = browser(club.cat)
    other.post(issue_link(actor=club.olga, player=club.kid, kind="guardian")[1])

    assert (
        other.post(f"/settings/wards/{club.kid.pk}/", {"name": "Kid", "privacy": "public"}).status_code == 403
    )
    with pytest.raises(ValidationError, match="7 days"):
        propose_merge(actor=club.olga, castle=club.castle, kept=club.cat, duplicate=club.kid)
    erase_player(actor=club.cat, player=club.cat)
    with pytest.raises(PermissionDenied, match="7 days"):
        issue_link(actor=club.olga, player=club.kid, kind="guardian")
    assert take_back_ward(actor=parent, ward_id=club.kid.pk).guardian == parent


def test_a_hidden_rating_that_nobody_answers_for_is_not_merged_into_a_login(club, parent):
    erase_player(actor=parent, player=parent)
    with pytest.raises(ValidationError, match="is hidden"):
        propose_merge(actor=club.olga, castle=club.castle, kept=club.olga, duplicate=club.kid)


@pytest.mark.parametrize("is_junior", [False, True])
def test_a_ward_applies_as_a_junior_if_they_are_one_elsewhere(club, is_junior):
    ward = club.admit(Player.objects.create(name="Ward", guardian=club.cat))
    ward.memberships.update(is_junior=is_junior)
    application, _night = join_and_check_in(
        actor=club.cat, invitation=club.elsewhere.invitations.get(), player=ward
    )
    assert application.is_junior is is_junior
