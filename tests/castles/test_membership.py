import pytest
from django.core.exceptions import ValidationError

from accounts.models import Player
from castles import membership
from castles.access import get_members, is_member
from castles.founding import found_castle
from castles.membership import end_membership
from castles.models import Castle
from ratings.level_names import get_level_name
from ratings.models import StartingLevel
from tests.club import browser, counted, person
from tests.forms import form_at, form_in
from tests.threads import at_once

pytestmark = pytest.mark.both_databases


def test_an_invitation_lets_someone_ask_and_an_organizer_admits(club):
    new, link = person("Newt"), club.castle.invitations.get().get_absolute_url()
    assert "Join Rooks" in browser().get(link).text

    browser(new).post(link, {"level": "casual"})
    assert browser(new).get("/c/rooks/").status_code == 404
    assert "Newt" in browser(club.olga).get("/inbox/").text
    browser(club.olga).post(f"/c/rooks/members/{new.pk}/admit/")

    assert browser(new).get("/c/rooks/").status_code == 200
    assert get_level_name(new, "chess") == "casual"
    assert [entry.action for entry in club.castle.log.all()] == ["admitted", "asked", "founded"]


def test_a_code_can_be_typed_loosely_until_it_is_revoked(club):
    invitation = club.castle.invitations.get()
    typed = {"code": f" {invitation.code[:5]} - {invitation.code[5:]}".lower()}
    assert browser().post("/join/", typed).url == invitation.get_absolute_url()

    browser(club.olga).post(f"/c/rooks/invitations/{invitation.code}/revoke/")

    assert "No invitation has that code" in browser().post("/join/", typed).text
    assert browser(club.otto).post(invitation.get_absolute_url(), {"level": "new"}).status_code == 404


def test_an_organizer_cannot_bring_back_someone_who_left(club):
    left = club.membership(club.ana)
    membership.end_membership(actor=club.ana, membership=left)
    with pytest.raises(ValidationError, match="no longer asking"):
        membership.admit_member(actor=club.olga, membership=left)


def test_removing_a_member_keeps_their_games(club):
    game = club.play(club.ana, club.ben)
    browser(club.olga).post(f"/c/rooks/members/{club.ana.pk}/remove/")
    assert (is_member(club.ana, club.castle), counted(club.ana)) == (False, 1)
    assert browser(club.ana).get(game.get_absolute_url()).status_code == 200


def test_a_castle_keeps_an_organizer_even_if_two_leave_at_once(club):
    membership.set_role(actor=club.olga, membership=club.membership(club.ana), role="organizer")

    def leave(player):
        try:
            membership.end_membership(actor=player, membership=club.membership(player))
        except ValidationError as error:
            return error.code

    assert set(at_once(lambda: leave(club.olga), lambda: leave(club.ana))) == {None, "last_organizer"}


def test_a_player_without_a_login_cannot_organize(club):
    with pytest.raises(ValidationError, match="with a login"):
        membership.set_role(actor=club.olga, membership=club.membership(club.kid), role="organizer")


@pytest.mark.parametrize(
    ("name", "cause"),
    [(" kid ", "member already"), ("\u200b", "empty"), ("a\x00b", "control"), ("x" * 81, "at most 80")],
)
def test_a_bad_name_is_refused_with_its_cause(club, name, cause):
    with pytest.raises(ValidationError, match=cause):
        membership.add_player(actor=club.olga, castle=club.castle, name=name)


def test_a_search_ignores_accents_and_case(club):
    added = membership.add_player(actor=club.olga, castle=club.castle, name="Łukasz Müller").player
    assert [list(get_members(club.castle, typed)) for typed in ("lukasz", "MULLER", "%")] == [
        [added],
        [added],
        [],
    ]


def test_castles_with_one_name_get_their_own_addresses(club):
    assert found_castle(actor=club.ana, name="Rooks").slug == "rooks-2"
    browser(club.ben).post("/castles/new/", {"name": "?!", "time_zone": "Asia/Tokyo"})
    assert Castle.objects.get(slug="castle").time_zone == "Asia/Tokyo"


@pytest.mark.parametrize(
    ("name", "slug"), [("千駄ヶ谷将棋クラブ", "shogi-club"), ("Kobe 将棋会", "kobe"), ("さくら", "sakura")]
)
def test_a_japanese_castles_address_has_no_chinese_reading(club, name, slug):
    assert found_castle(actor=club.ana, name=name, disciplines=["shogi"], language="ja").slug == slug


def test_a_removed_player_without_a_login_comes_back_by_name(club):
    membership.end_membership(actor=club.olga, membership=club.membership(club.kid))
    assert membership.add_player(actor=club.olga, castle=club.castle, name="kid").player == club.kid
    assert is_member(club.kid, club.castle)


@pytest.mark.parametrize(("button", "words"), [("Admit", "was accepted"), ("Turn away", "was turned down")])
def test_an_applicant_is_told_the_answer_and_the_organizer_their_rank(club, button, words):
    club.takes_up("go")
    phone = browser()
    phone.post(club.castle.invitations.get().get_absolute_url(), {"name": "Newt", "level": "5k"})
    inbox = browser(club.olga).get("/inbox/")
    assert "Go: 5k" in inbox.text
    form_in(inbox, button).send(button)

    assert words in phone.get("/notices/").text
    counts = [phone.get(f"/api/v1/me/notices/{query}").json()["count"] for query in ("", "?all=true")]
    assert counts == [0, 1]


def test_a_founder_and_a_player_with_no_login_are_asked_their_rank(club):
    client = browser(club.ana)
    page = form_at(client, "/castles/new/", "Found it").send(name="Stones", disciplines="go", follow=True)
    assert form_in(page, "Continue").send(level_go="3k").url == "/c/stones/manage/"
    form_at(client, "/c/stones/members/new/", "Add").send(name="Child", level_go="20k")
    assert sorted(StartingLevel.objects.values_list("rank", flat=True)) == ["20k", "3k"]


def test_the_name_of_a_removed_player_asks_before_it_brings_them_back(club):
    end_membership(actor=club.olga, membership=club.membership(club.kid))
    question = form_at(browser(club.olga), "/c/rooks/members/new/", "Add").send(name="kid")
    assert ("Kid was removed" in question.text, club.membership(club.kid).status) == (True, "left")
    form_in(question, "Add").send(is_back="on")
    assert club.membership(club.kid).status == "admitted"


def test_two_applicants_of_one_name_are_told_apart_and_learn_nothing_of_members(club):
    for name in "Newt", "Newt", "Ana":
        browser().post(club.castle.invitations.get().get_absolute_url(), {"name": name})
    inbox = browser(club.olga).get("/inbox/").text
    assert (inbox.count("Newt #"), "Ana #" in inbox) == (2, False)


def test_the_inbox_names_the_parent_who_asks_for_a_child(club):
    child = Player.objects.create(name="Wyn", guardian=club.otto)
    membership.ask_to_join(actor=club.otto, invitation=club.castle.invitations.get(), player=child)
    assert "Their parent or guardian, Otto, asks for them." in browser(club.olga).get("/inbox/").text
