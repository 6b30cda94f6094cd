import pytest
from django.core.exceptions import ValidationError

from castles import membership
from castles.access import is_member, members_of
from castles.founding import found_castle
from castles.models import Castle
from ratings.levels import level_of
from tests.club import at_once, browser, counted, person

pytestmark = pytest.mark.both_databases


def test_an_invitation_lets_someone_ask_and_an_organizer_admits(club):
    new, link = person("Newt"), club.castle.invitations.get().get_absolute_url()
    assert "Join Rooks" in browser().get(link).text

    browser(new).post(link, {"level": "casual"})
    assert browser(new).get("/c/rooks/").status_code == 404
    assert "Newt" in browser(club.olga).get("/inbox/").text
    browser(club.olga).post(f"/c/rooks/members/{new.pk}/admit/")

    assert browser(new).get("/c/rooks/").status_code == 200
    assert level_of(new, "chess") == "casual"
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
        membership.admit(actor=club.olga, membership=left)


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
    assert [list(members_of(club.castle, typed)) for typed in ("lukasz", "MULLER", "%")] == [
        [added],
        [added],
        [],
    ]


def test_castles_with_one_name_get_their_own_addresses(club):
    assert found_castle(actor=club.ana, name="Rooks").slug == "rooks-2"
    browser(club.ben).post("/castles/new/", {"name": "?!", "time_zone": "Asia/Tokyo"})
    assert Castle.objects.get(slug="castle").time_zone == "Asia/Tokyo"


def test_a_removed_player_without_a_login_comes_back_by_name(club):
    membership.end_membership(actor=club.olga, membership=club.membership(club.kid))
    assert membership.add_player(actor=club.olga, castle=club.castle, name="kid").player == club.kid
    assert is_member(club.kid, club.castle)
