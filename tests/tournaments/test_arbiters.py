"""Who may do what: arbiters, entrants and guardians."""

import pytest

from accounts.models import Player
from castles.membership import end_membership
from games.rulings import rule_on_game
from games.terms import Changes
from tests.club import browser, counted, person
from tests.nights.steps import give_guardian
from tests.tournaments.steps import Event, refused, report
from tournaments import drafts, entries, results, rounds, sections
from tournaments.systems.outcomes import Outcome
from tournaments.tournament_settings import change_tournament


@pytest.fixture
def event(club):
    """A Keizer whose arbiter is Dan. Round 1 is Ana against Ben, and Dan against Kid."""
    field = [club.ana, club.ben, club.dan, club.kid]
    return Event(club, field, tournament={"arbiters": [club.dan]}, system_name="keizer")


def test_an_arbiter_pairs_and_rules_in_their_own_tournament_only(club, event):
    drafts.queue_pairing(actor=club.dan, round_=event.round())
    rounds.publish_round(actor=club.dan, round_=event.round())
    event.decide(event.board_of(club.ana), "draw", actor=club.dan)
    assert counted(club.ana) == 1

    other = Event(club, [club.ana, club.ben], name="Other", system_name="keizer")
    with refused():
        drafts.queue_pairing(actor=club.dan, round_=other.round())
    other.pair()
    for game in other.board_of(club.ana).game, club.add(club.cat, club.ben):
        with refused():
            rule_on_game(actor=club.dan, game=game, changes=Changes("1-0"))
    with refused():
        sections.change_section(actor=club.dan, section=event.section, rounds=9)


@pytest.mark.parametrize("how", ["replaced", "left"])
def test_a_former_arbiter_rules_no_more(club, event, how):
    event.pair()
    if how == "left":
        end_membership(actor=club.dan, membership=club.membership(club.dan))
    else:
        change_tournament(actor=club.olga, tournament=event.tournament, arbiters=[club.cat])
    board = event.board_of(club.ana)
    with refused():
        event.decide(board, "draw", actor=club.dan)
    with refused():
        rule_on_game(actor=club.dan, game=board.game, changes=Changes("1-0"))


def test_an_arbiter_never_rules_on_their_own_game(club, event):
    round_ = event.pair()
    own = event.board_of(club.dan)
    with refused():
        event.decide(own, "second_forfeited", actor=club.dan)

    event.decide(own, "draw", actor=club.dan)
    assert results.accept_reports(actor=club.dan, round_=round_) == 0
    assert event.board_of(club.dan).game.status == "waiting"
    with refused("has_results"):
        results.remove_board(actor=club.dan, pairing=own)

    event.decide(own, "first_won")
    for outcome in "no_result", "postponed":
        with refused():
            event.decide(own, outcome, actor=club.dan)
    with refused():
        entries.set_absence(
            actor=club.dan,
            entrant=event.entrant(club.dan),
            round_=event.round(),
            absence=Outcome.FULL_POINT_BYE,
        )


def test_an_arbiter_does_not_win_a_game_by_withdrawing_their_opponent(club, event):
    event.pair()
    for player in club.ana, club.dan:
        event.decide(event.board_of(player), "postponed")
    with refused():
        entries.withdraw_entrant(actor=club.dan, entrant=event.entrant(club.kid))

    entries.withdraw_entrant(actor=club.dan, entrant=event.entrant(club.ana))
    assert event.entrant(club.ana).has_withdrawn


def test_an_arbiter_withdraws_nobody_from_a_round_robin_that_they_have_begun_to_play_in(club):
    field = [club.dan, club.ana, club.ben, club.cat]
    event = Event(club, [*field, club.kid], tournament={"arbiters": [club.dan]}, system_name="round_robin")
    entries.withdraw_entrant(actor=club.dan, entrant=event.entrant(club.kid))
    event.play()
    with refused():
        entries.withdraw_entrant(actor=club.dan, entrant=event.entrant(club.ana))


def test_a_dispute_reaches_the_arbiters_inbox(club, event):
    event.pair()
    game, casual = event.board_of(club.ana).game, club.add(club.ana, club.cat)
    for player in club.ana, club.ben:
        report(game, player, player)
    report(casual, club.cat, club.cat)

    assert list(browser(club.dan).get("/inbox/").context["page"]) == [game]
    assert club.dan.notices.filter(kind="dispute").count() == 1


def test_members_enter_and_withdraw_only_themselves(club, event):
    for players, details in ([club.olga], {}), ([club.cat], {"rating": 2500}):
        with refused():
            entries.enter_players(actor=club.cat, section=event.section, players=players, **details)
    with refused():
        entries.withdraw_entrant(actor=club.cat, entrant=event.entrant(club.ana))
    with refused("not_a_member"):
        entries.enter_players(actor=club.otto, section=event.section, players=[club.otto])

    [entrant] = entries.enter_players(actor=club.cat, section=event.section, players=[club.cat])
    entries.withdraw_entrant(actor=club.cat, entrant=entrant)
    change_tournament(actor=club.olga, tournament=event.tournament, takes_entries=False)
    with refused():
        entries.enter_players(actor=club.cat, section=event.section, players=[club.cat])
    assert event.section.entrants.count() == 4


def test_a_guardian_who_is_no_member_enters_a_child_and_reports_for_them(club):
    parent = give_guardian(club.kid, person("Pat"))
    event = Event(club, [club.ana], system_name="keizer")
    [entrant] = entries.enter_players(actor=parent, section=event.section, players=[club.kid])
    entries.set_absence(actor=parent, entrant=entrant, round_=event.round(3), absence=Outcome.REQUESTED_BYE)
    event.pair()
    game = event.board_of(club.kid, 1).game

    assert [seat.game for seat in browser(parent).get("/").context["own_boards"].seats] == [game]
    report(game, club.kid, parent, club.ana)
    assert counted(club.kid) == 1


def test_the_game_of_a_child_with_no_login_is_confirmed_by_a_witness(club):
    child = club.admit(Player.objects.create(name="Mia"))
    event = Event(club, [club.ana, child], system_name="keizer")
    event.pair()
    board = event.board_of(child)
    report(board.game, child, club.ana)
    assert event.outcome(board) == "no_result"

    club.agree(club.cat, board.game)
    assert list(event.points()) == ["Mia", "Ana"]
