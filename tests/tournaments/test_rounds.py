"""Drafts, publishing, taking back, results at the desk, and the input that is refused."""

from datetime import date
from functools import partial

import pytest
from django.core.exceptions import ValidationError

from games.models import Game
from games.reports import withdraw_report
from games.verification import verify_pool
from nights.keep_apart import keep_apart
from tests.club import browser, counted, standing
from tests.forms import form_at
from tests.threads import at_once
from tests.tournaments.invariants import check_tournaments
from tests.tournaments.steps import Event, add_members, refused, report
from tournaments import drafts, entries, results, rounds, sections
from tournaments.errors import describe_problem
from tournaments.models import Round
from tournaments.systems.outcomes import Outcome
from tournaments.tournament_settings import create_tournament


@pytest.fixture
def event(club):
    """A Keizer, whose first round is Ana against Ben and Cat against Dan."""
    return Event(club, [club.ana, club.ben, club.cat, club.dan], system_name="keizer")


def list_meetings(event, number):
    return sorted("".join(sorted(player.name[0] for player in pair)) for pair in event.pairs(number))


def change_draft(change, event, first, second):
    change(actor=event.olga, round_=event.round(), first=event.entrant(first), second=event.entrant(second))


def test_a_draft_has_no_games_and_is_in_no_table(event):
    event.draft()
    assert (list_meetings(event, 1), Game.objects.count(), event.table.boards) == (["AB", "CD"], 0, [])


def test_swapping_forcing_and_forbidding_survive_pairing_again(club, event):
    event.draft()
    change_draft(drafts.swap_entrants, event, club.ben, club.cat)
    event.draft()
    assert list_meetings(event, 1) == ["AC", "BD"]

    change_draft(drafts.fix_pair, event, club.dan, club.ana)
    event.draft()
    assert (club.dan, club.ana) in event.pairs(1)

    drafts.cancel_draft(actor=club.olga, round_=event.round())
    change_draft(drafts.forbid_pair, event, club.ana, club.ben)
    event.draft()
    assert "AB" not in list_meetings(event, 1)


def test_those_kept_apart_are_not_paired_and_only_organizers_are_told_why(club, event):
    keep_apart(actor=club.olga, castle=club.castle, first=club.ana, second=club.ben)
    event.draft()
    assert "AB" not in list_meetings(event, 1)

    change_draft(drafts.fix_pair, event, club.ana, club.ben)
    round_ = event.draft()
    assert [len(drafts.check_draft(round_, with_kept_apart=each)) for each in (True, False)] == [1, 0]


def test_with_no_legal_pairing_the_round_is_paired_by_hand_with_a_warning(club):
    event = Event(club, [club.ana, club.ben, club.cat, club.dan])
    event.play()
    round_ = event.draft(absent=[club.ben, club.dan])
    assert describe_problem(round_.problem) == "Round 2 cannot be paired within the rules. Pair it by hand."
    with refused("no_draft"):
        event.publish()

    change_draft(drafts.fix_pair, event, club.ana, club.cat)
    assert "REMATCH" in [each.message.code.name for each in drafts.check_draft(round_, with_kept_apart=True)]
    assert event.publish().is_published


def test_the_next_round_waits_for_a_confirmed_result_a_forfeit_or_a_postponement(club, event):
    round_ = event.pair()
    report(event.board_of(club.ana).game, club.ana, club.ana)
    event.decide(event.board_of(club.cat), "postponed")
    with refused("earlier_round_unfinished"):
        event.draft()

    assert results.accept_reports(actor=club.olga, round_=round_) == 1
    assert event.pair().number == 2


def test_a_postponed_game_is_a_draw_for_pairing_only(club):
    event = Event(club, [club.ana, club.ben, club.cat, club.dan])
    event.pair()
    event.decide(event.board_of(club.ana), "postponed")
    event.finish(event.round(1))
    event.pair()

    paired_on = event.section.system.explain_round(event.table.snapshot, 2)
    assert [each.score for each in paired_on] == [1, 0.5, 0.5, 0]
    assert event.points() == {"Ben": 1, "Ana": 0, "Cat": 0, "Dan": 0}


def test_a_round_can_be_taken_back_until_a_board_has_a_report(club, event):
    event.play()
    round_ = event.pair()
    game = event.board_of(club.ana).game
    report(game, club.ana, club.ana)
    with refused("has_results"):
        rounds.take_back_round(actor=club.olga, round_=round_)
    with refused("not_last_round"):
        rounds.take_back_round(actor=club.olga, round_=event.round(1))

    withdraw_report(actor=club.ana, game=game)
    event.enter(club.kid)
    event.withdraw(club.dan)
    rounds.take_back_round(actor=club.olga, round_=round_)
    check_tournaments()
    event.pair()

    assert {player for pair in event.pairs(2) for player in pair} == {club.ana, club.ben, club.cat, club.kid}
    assert (event.entrant(club.kid).first_round, event.entrant(club.dan).last_round) == (2, 1)
    assert club.ben.notices.filter(outcome="taken_back").exists()


def test_a_wrong_result_found_two_rounds_later_changes_the_standings_and_no_pairing(club):
    players = add_members(club, 6)
    event = Event(club, players, rounds=3)
    event.play(3)
    pairs, points, rating = [*map(event.pairs, (1, 2, 3))], event.points(), standing(players[0])[0]

    event.decide(wrong := event.board_of(players[0], 1), "draw")

    [opponent] = {*wrong.players} - {players[0]}
    assert event.points() == points | {players[0].name: 2.5, opponent.name: points[opponent.name] + 0.5}
    assert [*map(event.pairs, (1, 2, 3))] == pairs
    assert (standing(players[0])[0] < rating, verify_pool("chess")) == (True, None)


def test_a_board_goes_from_any_outcome_to_any_other_and_is_rated_only_when_played(club):
    event = Event(club, [club.ana, club.ben], system_name="round_robin")
    event.pair()
    kinds = ["first_won", "draw", "second_forfeited", "postponed", "no_result"]
    for outcome in (each for one in kinds for other in kinds for each in (one, other)):
        event.decide(event.boards(1)[0], outcome)
        assert event.outcome(event.boards(1)[0]) == outcome
        assert counted(club.ana) == (outcome in kinds[:2])
    check_tournaments()


def test_unplayed_boards_score_and_touch_no_rating(club):
    extra = add_members(club, 2)
    event = Event(club, [club.ana, club.ben, club.cat, *extra], rounds=1)
    event.ask_for_bye(extra[0], 1)
    event.pair(absent=extra)
    board = event.board_of(club.ana)
    event.decide(board, "second_forfeited" if board.first.player == club.ana else "first_forfeited")

    assert event.points() == {"Ana": 1, "Cat": 1, extra[0].name: 0.5, "Ben": 0, extra[1].name: 0}
    assert not Game.objects.for_rating().exists()


def test_two_boards_of_a_published_round_can_be_paired_anew(club):
    players = add_members(club, 6)
    event = Event(club, players, system_name="keizer")
    round_ = event.pair()
    one, other, last = event.boards(1)
    for pairing in one, other:
        results.remove_board(actor=club.olga, pairing=pairing)
    with refused("last_board"):
        results.remove_board(actor=club.olga, pairing=last)
    with refused("has_board"):
        results.add_board(actor=club.olga, round_=round_, first=one.first, second=last.first)

    results.add_board(actor=club.olga, round_=round_, first=one.first, second=other.first)
    results.set_bye(actor=club.olga, round_=round_, entrant=one.second, bye=Outcome.PAIRING_BYE)

    assert ([each.number for each in event.boards(1)], Game.objects.count()) == ([1, 3], 2)
    check_tournaments()


def test_more_rounds_than_the_field_allows_are_refused(club):
    event = Event(club, [club.ana, club.ben, club.cat, club.dan], rounds=4)
    with refused("too_many_rounds") as refusal:
        event.draft()
    assert refusal.value.message == "With 4 entrants, the most rounds possible is 3."


def test_bad_settings_are_refused(club):
    for code, settings in [
        ("past_round_limit", {"rounds": 10**9}),
        ("too_few_rounds", {"rounds": 0}),
        ("unknown_system", {"system_name": "knockout"}),
        ("needs_ranks", {"system_name": "mcmahon"}),
        ("unknown_tiebreak", {"tiebreaks": ["LUCK"]}),
        ("scoring_out_of_order", {"scoring": {"draw": 2}}),
        ("not_a_round_robin", {"is_any_order": True}),
        ("bad_level", {"highest_level": "5k"}),
        ("bad_date", {"days": [date(26, 1, 1)]}),
    ]:
        with refused(code):
            create_tournament(actor=club.olga, castle=club.castle, name="Cup", sections=[settings])
    with refused("bad_name"):
        create_tournament(actor=club.olga, castle=club.castle, name=" ")


def test_a_full_section_takes_nobody_else(club):
    event = Event(club, system_name="round_robin")
    entries.enter_players(actor=club.olga, section=event.section, players=add_members(club, 30))
    with refused("too_many_entrants"):
        event.enter(club.ana)


def test_a_section_that_has_begun_keeps_its_kind_and_its_published_rounds(club, event):
    event.play(2)
    for code, change in ("has_begun", {"system_name": "swiss"}), ("too_few_rounds", {"rounds": 1}):
        with refused(code):
            sections.change_section(actor=club.olga, section=event.section, **change)
    with refused("round_published"):
        event.ask_for_bye(club.ana, 2)
    with refused("paired_already"):
        drafts.queue_pairing(actor=club.olga, round_=event.round(2))


def test_a_withdrawn_entrant_gets_no_result(club, event):
    event.pair()
    event.decide(event.board_of(club.ana), "postponed")
    event.withdraw(club.ana)
    event.withdraw(club.cat)
    for board, outcome in (event.board_of(club.ana), "draw"), (event.board_of(club.cat), "postponed"):
        with refused("withdrawn"):
            event.decide(board, outcome)
    # This game was under way when Cat withdrew.
    event.decide(event.board_of(club.cat), "draw")

    round_ = event.pair()
    with refused("withdrawn"):
        results.set_bye(
            actor=club.olga, round_=round_, entrant=event.entrant(club.ana), bye=Outcome.PAIRING_BYE
        )


@pytest.mark.both_databases
def test_a_round_paired_twice_at_once_gets_one_draft_and_a_message(club, event):
    forms = [form_at(browser(club.olga), f"/sections/{event.section.pk}/desk/", "Pair") for _ in range(2)]
    pages = at_once(*(partial(form.send, follow=True) for form in forms))

    assert sorted("has just been paired" in page.text for page in pages) == [False, True]
    assert (event.round().state, list_meetings(event, 1)) == ("draft", ["AB", "CD"])


@pytest.mark.both_databases
def test_a_round_published_twice_at_once_gets_its_games_once(club, event):
    def publish(round_id):
        try:
            rounds.publish_round(actor=club.olga, round_=Round.objects.get(pk=round_id))
        except ValidationError as refusal:
            return refusal.code
        return "done"

    assert sorted(at_once(*2 * [partial(publish, event.draft().pk)])) == ["done", "paired_already"]
    assert Game.objects.count() == 2
