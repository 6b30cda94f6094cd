"""Rulings and corrections, and who may make them."""

import pytest
from django.core.exceptions import PermissionDenied, ValidationError

from accounts.models import Player
from castles.membership import end_membership
from games.acceptance import accept_games
from games.inbox import get_inbox, get_rulings_to_accept
from games.referees import name_referee
from games.reports import report_result
from games.rulings import rule_on_game, uphold_claim
from games.terms import Changes
from tests.club import ago, api, browser, counted, person

pytestmark = pytest.mark.both_databases


def dispute(club, first, second):
    game = club.add(first, second)
    report_result(actor=second, game=game, changes=Changes(second))
    return game


def test_the_inbox_puts_disputes_first_and_shows_both_claims(club):
    one_sided, to_correct = club.add(club.cat, club.dan), club.play(club.ana, club.cat)
    report_result(actor=club.cat, game=to_correct, changes=Changes("void"), reason="We never finished.")
    disputed = dispute(club, club.ana, club.ben)

    assert list(get_inbox(club.olga)) == [disputed, to_correct, one_sided]
    assert not get_inbox(club.otto)
    page = browser(club.olga).get("/inbox/").text
    assert all(words in page for words in ("Ana says", "Ben says", "We never finished."))


def test_changing_a_decided_game_takes_a_reason_that_both_players_see(club):
    game = club.play(club.ana, club.ben)
    with pytest.raises(ValidationError, match="Give a reason"):
        rule_on_game(actor=club.olga, game=game, changes=Changes("0-1"), reason="  ")

    club.correct(game, result="0-1")

    for viewer, sees in (club.ana, True), (club.ben, True), (club.olga, True), (club.cat, False):
        assert ("The slip says so." in browser(viewer).get(game.get_absolute_url()).text) == sees


def test_a_requests_reason_is_not_for_other_members(club):
    game = club.play(club.ana, club.ben)
    report_result(actor=club.ben, game=game, changes=Changes("void"), reason="I was unwell.")
    for path in game.get_absolute_url(), f"/api/v1/games/{game.pk}/":
        assert [("unwell" in browser(each).get(path).text) for each in (club.ana, club.olga, club.cat)] == [
            True,
            True,
            False,
        ]


def test_an_organizer_can_keep_a_result_against_a_request(club):
    game = club.play(club.ana, club.ben)
    report_result(actor=club.ben, game=game, changes=Changes("0-1"))
    rule_on_game(actor=club.olga, game=game, changes=Changes())
    assert (game.result, game.claims, game.record.last().kind) == ("1-0", [], "ruling")


def test_an_organizer_can_correct_a_player(club):
    game = club.play(club.ana, club.ben)
    club.correct(game, second=club.cat)
    assert [counted(each) for each in (club.ana, club.ben, club.cat)] == [1, 0, 1]
    with pytest.raises(PermissionDenied):
        club.correct(game, first=club.olga)
    with pytest.raises(ValidationError, match="not a member"):
        club.correct(game, first=club.otto)


def test_an_organizer_does_not_rule_on_their_own_game_or_their_wards(club):
    ward = club.admit(Player.objects.create(name="Ward", guardian=club.olga))
    own = dispute(club, club.olga, club.ana)
    for game in own, club.add(club.ana, ward):
        with pytest.raises(PermissionDenied, match="own game"):
            uphold_claim(actor=club.olga, game=game, claim_id=game.claims[0].pk)
    assert not get_inbox(club.olga)

    second_organizer = club.admit(person("Oona"), role="organizer")
    uphold_claim(actor=second_organizer, game=own, claim_id=own.claims[1].pk)
    assert own.terms.winner == club.ana


def test_a_referee_rules_once_both_players_accept_and_only_once(club):
    game = dispute(club, club.olga, club.ana)
    name_referee(actor=club.olga, game=game, referee=club.cat)
    name_referee(actor=club.ana, game=game, referee=club.dan)
    with pytest.raises(PermissionDenied):
        rule_on_game(actor=club.cat, game=game, changes=Changes("1-0"))

    name_referee(actor=club.ana, game=game, referee=club.cat)
    assert list(get_inbox(club.cat)) == [game]
    rule_on_game(actor=club.cat, game=game, changes=Changes("1/2-1/2"))

    assert game.result == "1/2-1/2"
    with pytest.raises(PermissionDenied):
        rule_on_game(actor=club.cat, game=game, changes=Changes("1-0"), reason="Second thoughts.")


@pytest.mark.parametrize("who", ["ana", "ben", "kid", "otto"])
def test_a_referee_is_an_uninvolved_member_with_a_login(club, who):
    game = dispute(club, club.ana, club.ben)
    with pytest.raises(ValidationError):
        name_referee(actor=club.ana, game=game, referee=getattr(club, who))


def test_games_from_before_someone_joined_wait_for_them_singly_or_together(club):
    new = club.admit(person("Newt"), days_ago=0)
    games = [club.enter(club.ana, new, at=ago(days=days)) for days in (30, 20, 10)]
    assert {game.status for game in games} == {"waiting"}
    assert not get_inbox(club.olga)
    assert club.enter(club.ana, new).status == "confirmed"

    club.agree(new, games[0])
    shown = get_rulings_to_accept(new).last().pk
    club.enter(club.ben, new, at=ago(days=5))
    assert accept_games(actor=new, up_to=shown) == 2

    assert (counted(new), get_rulings_to_accept(new).count()) == (4, 1)


def test_an_organizer_cannot_force_a_game_on_someone_who_had_not_joined(club):
    new = club.admit(person("Newt"), days_ago=0)
    game = club.add(club.ana, new, at=ago(days=5))
    uphold_claim(actor=club.olga, game=game, claim_id=game.claims[0].pk)
    assert game.status == "waiting"

    report_result(actor=new, game=game, changes=Changes("void"))
    assert game.status == "void"
    club.correct(game, result="1-0")
    assert (game.status, counted(new)) == ("void", 0)


def test_once_they_own_to_such_a_game_an_organizer_rules_on_its_result(club):
    new = club.admit(person("Newt"), days_ago=0)
    game = club.enter(club.ana, new, at=ago(days=30))
    report_result(actor=new, game=game, changes=Changes(new))
    assert list(get_inbox(club.olga)) == [game]

    rule_on_game(actor=club.olga, game=game, changes=Changes(club.ana))

    assert (game.status, game.terms.winner) == ("confirmed", club.ana)


def test_someone_who_has_left_gets_no_new_games_but_still_answers_for_old_ones(club):
    game = club.add(club.ana, club.ben)
    end_membership(actor=club.ben, membership=club.membership(club.ben))
    with pytest.raises(ValidationError, match="not a member"):
        club.enter(club.ana, club.ben)

    reply = api(club.ben).post(f"/api/v1/games/{game.pk}/confirm/", {"claim": game.claims[0].pk})

    assert reply.data["status"] == "confirmed"


@pytest.mark.parametrize("accepts", [True, False])
@pytest.mark.parametrize("how", ["moved back", "put in"])
def test_the_old_result_stands_until_a_correction_from_before_joining_is_accepted(club, how, accepts):
    new = club.admit(person("Newt"), days_ago=0)
    game = (
        club.enter(club.ana, new) if how == "moved back" else club.enter(club.ana, club.ben, at=ago(days=30))
    )
    old = game.terms
    club.correct(game, **{"played_at": ago(days=30)} if how == "moved back" else {"second": new})
    assert (game.status, game.terms) == ("confirmed", old)
    assert "Agree to the change" in browser(new).get(game.get_absolute_url()).text

    if accepts:
        accept_games(actor=new)
    else:
        browser(new).post(f"/games/{game.pk}/keep/")

    game = club.castle.games.get()
    assert (game.status, game.claims, game.terms != old) == ("confirmed", [], accepts)
    assert counted(new) == (accepts or how == "moved back")


def test_a_player_corrected_out_of_a_game_sees_why(club):
    game = club.play(club.ana, club.ben)
    club.correct(game, second=club.cat)
    assert "The slip says so." in browser(club.ben).get(game.get_absolute_url()).text


def test_a_slip_that_contradicts_a_confirmed_game_leads_to_correcting_it(club):
    game = club.play(club.ana, club.ben)
    slip = {"first": club.ana.pk, "second": club.ben.pk, "result": "0-1", "same_as": game.pk}
    assert browser(club.olga).post("/c/rooks/add/others/", slip).url == f"/games/{game.pk}/change/"
