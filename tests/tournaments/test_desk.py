"""The organizer's pages: making a tournament, its settings, entries, the draft and the results."""

from datetime import date

import pytest
from django.urls import reverse

from accounts.models import Player, Privacy
from games.reports import report_result
from games.terms import Changes
from tests.club import browser
from tests.forms import form_at
from tests.tournaments.steps import Event
from tournaments import drafts
from tournaments.entries import set_absence, withdraw_entrant
from tournaments.models import Section, Tournament
from tournaments.snapshots import read_board
from tournaments.systems.outcomes import Outcome
from tournaments.tournament_settings import change_tournament


@pytest.fixture
def event(evening, club):
    return Event(club, [club.ana, club.ben, club.cat, club.dan, club.kid], system_name="keizer")


@pytest.fixture
def olga(club):
    return browser(club.olga)


def desk_of(event, number=None):
    return reverse(
        "round_desk" if number else "section_desk", args=[event.section.pk, *filter(None, [number])]
    )


def list_days(section):
    return list(section.rounds.values_list("day", flat=True))


def test_one_page_makes_a_tournament_with_its_dates_and_a_copy_keeps_its_rules(evening, club, olga):
    new = reverse("new_tournament", args=[club.castle.slug])
    form_at(olga, new, "Make the tournament").send(name=" Winter  Cup ", rounds=3, days_apart=14)
    section = Section.objects.get()
    assert (str(section), section.tiebreaks) == ("Winter Cup", ["BH/C1", "BH", "SB"])
    assert list_days(section) == [date(2026, 6, 9), date(2026, 6, 23), date(2026, 7, 7)]

    settings = form_at(olga, reverse("section_settings", args=[section.pk]), "Save")
    settings.send(rounds=4, scoring_pairing_bye="0.5", tiebreak_0="DE", class_prizes="1600; 1400")
    assert "Same as last time" in olga.get(new).text
    copy = form_at(olga, reverse("copy_tournament", args=[section.tournament_id]), "Make it")
    copy.send(name="Next", first_day="2027-01-05")
    made = Tournament.objects.get(name="Next").sections.get()
    assert (made.scoring["pairing_bye"], made.tiebreaks) == ("0.5", ["DE", "BH", "SB"])
    assert (made.class_prizes, list_days(made)[-1]) == (["1600", "1400"], date(2027, 1, 26))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"class_prizes": "strong"}, "Write a rating like 1600"),
        ({"settings_bye_percent": 170}, "must be from 0 to 100"),
        ({"rounds": 65}, "up to 60 rounds"),
    ],
)
def test_a_bad_setting_is_named_and_changes_nothing(event, olga, typed, cause):
    form = form_at(olga, reverse("section_settings", args=[event.section.pk]), "Save")
    assert cause in form.send(has_junior_prize="on", **typed).text
    assert not Section.objects.get().has_junior_prize


def test_an_arbiter_is_named_in_the_settings_and_finds_the_desk_at_home(club, event, olga):
    assert desk_of(event) not in browser(club.cat).get("/").text
    form_at(olga, reverse("tournament_settings", args=[event.tournament.pk]), "Save").send(
        arbiter_0=club.cat.pk
    )
    assert desk_of(event) in browser(club.cat).get("/").text
    assert "Pair round 1" in browser(club.cat).get(desk_of(event)).text


def test_a_player_marks_a_round_to_miss_and_the_desk_has_it_ticked(club, event, olga):
    form_at(browser(club.ben), reverse("entry", args=[event.entrant(club.ben).pk]), "Save").send(round_1="on")
    form_at(olga, desk_of(event), "Pair round 1").send()
    assert event.board_of(club.ben, 1).outcome == Outcome.REQUESTED_BYE
    assert len(event.boards(1)) == 2


def test_a_bye_asked_for_while_the_desk_was_open_is_kept(club, event, olga):
    form = form_at(olga, desk_of(event), "Pair round 1")
    set_absence(
        actor=club.ben, entrant=event.entrant(club.ben), round_=event.round(), absence=Outcome.REQUESTED_BYE
    )
    form.send()
    assert event.board_of(club.ben, 1).outcome == Outcome.REQUESTED_BYE


def test_on_a_club_night_those_not_checked_in_are_offered_as_absent(club, event, olga):
    club.night(club.ana, club.ben, club.cat, club.kid)
    form_at(olga, desk_of(event), "Pair round 1").send()
    assert event.board_of(club.dan, 1).outcome == Outcome.ABSENCE


def test_a_second_desk_neither_pairs_again_nor_publishes_a_draft_that_it_has_not_seen(club, event, olga):
    stale = form_at(olga, desk_of(event), "Pair round 1")
    event.draft()
    assert "has just been paired" in stale.send(follow=True).text
    publish = form_at(olga, desk_of(event), "Publish round 1")
    one, other = (each.first for each in event.boards(1))
    drafts.swap_entrants(actor=club.olga, round_=event.round(), first=one, second=other)
    assert publish.send().status_code == 409
    assert not event.round(1).is_published


def test_a_draft_that_has_lost_a_board_is_not_published_unseen(club, event, olga):
    event.draft()
    publish = form_at(olga, desk_of(event), "Publish round 1")
    withdraw_entrant(actor=club.olga, entrant=event.boards(1)[0].first)
    assert publish.send().status_code == 409


def test_an_old_page_neither_deletes_a_new_bye_nor_restores_an_arbiter(club, event, olga):
    change_tournament(actor=club.olga, tournament=event.tournament, arbiters=[club.ana, club.ben])
    entry = form_at(olga, reverse("entry", args=[event.entrant(club.ben).pk]), "Save")
    settings = form_at(olga, reverse("tournament_settings", args=[event.tournament.pk]), "Save")
    form_at(browser(club.ben), reverse("entry", args=[event.entrant(club.ben).pk]), "Save").send(
        round_2="absence"
    )
    change_tournament(actor=club.olga, tournament=event.tournament, arbiters=[club.ana])
    assert (entry.send(rating=1500).status_code, settings.send().status_code) == (409, 409)


def test_a_rank_that_nobody_stated_goes_when_its_rating_is_hidden(evening, club):
    club.takes_up("go", ana="3d", ben="5k")
    event = Event(club, [club.ana, club.ben], system_name="mcmahon", rounds=1)
    assert event.entrant(club.ana).rank == "3d"
    Player.objects.filter(pk=club.ana.pk).update(privacy=Privacy.ONLY_ME)
    event.draft()
    assert [event.entrant(each).rank for each in (club.ana, club.ben)] == ["", "5k"]


def test_entering_again_takes_the_new_details(club, event):
    event.play()
    withdraw_entrant(actor=club.ben, entrant=event.entrant(club.ben))
    assert event.enter(club.ben, rating=1234).rating == 1234


def test_the_draft_warns_of_a_rematch_made_by_hand(event, olga):
    event.play()
    met = event.boards(1)[0]
    event.draft()
    change = form_at(olga, reverse("change_draft", args=[event.section.pk, 2]), "Pair them")
    page = change.send("Pair them", follow=True, first=met.first_id, second=met.second_id)
    assert "already met in round 1" in page.text


def test_a_tap_on_a_stale_desk_does_not_overwrite_the_players_result(club, event, olga):
    event.pair()
    board = next(each for each in event.boards(1) if club.kid not in each.players)
    form = form_at(olga, reverse("tournament_board", args=[board.pk]), "Draw")
    for player in board.players:
        report_result(actor=player, game=board.game, changes=Changes("1-0"))
    assert "has just become 1–0" in form.send("Draw", follow=True).text
    assert read_board(board).board.outcome is Outcome.FIRST_WON
    form_at(olga, reverse("tournament_board", args=[board.pk]), "Draw").send("Draw")
    assert read_board(board).board.outcome is Outcome.DRAW


def test_one_tap_accepts_the_one_sided_reports(club, event, olga):
    event.pair()
    for board in event.boards(1):
        reporter = next(player for player in board.players if player.has_login)
        report_result(actor=reporter, game=board.game, changes=Changes("1/2-1/2"))
    page = form_at(olga, desk_of(event), "Accept the 2").send(follow=True)
    assert "2 reports accepted" in page.text
    assert "On to round 2" in page.text


def test_a_late_entry_gets_a_board_against_the_bye(club, event, olga):
    round_ = event.pair()
    bye = round_.pairings.get(second=None).first
    form_at(olga, reverse("section_entrants", args=[event.section.pk]), "Add and enter").send(name="Late Lee")
    late = event.section.entrants.latest("pk")
    form_at(olga, reverse("add_board", args=[event.section.pk, 1]), "Add it").send(
        first=bye.pk, second=late.pk
    )
    assert [each.number for each in event.boards(1)] == [1, 2, 3]
    assert not round_.pairings.filter(second=None).exists()


def test_the_desk_says_when_nobody_can_win_the_junior_prize(club, event, olga):
    form_at(olga, reverse("section_settings", args=[event.section.pk]), "Save").send(has_junior_prize="on")
    club.castle.memberships.update(is_junior=False)
    assert "No entrant is marked as a junior" in olga.get(desk_of(event)).text
    club.castle.memberships.filter(player=club.kid).update(is_junior=True)
    assert "No entrant is marked as a junior" not in olga.get(desk_of(event)).text


def test_a_draft_warns_of_a_correction_until_it_is_paired_again(event, olga):
    event.play()
    event.draft()
    assert "A result has changed" not in olga.get(desk_of(event)).text
    event.decide(event.boards(1)[0], "draw")
    assert "A result has changed" in olga.get(desk_of(event)).text
    form_at(olga, desk_of(event), "Pair it again").send()
    assert "A result has changed" not in olga.get(desk_of(event)).text


def test_the_desk_names_those_who_are_absent_above_the_list(club, event, olga):
    assert "Nobody is marked absent. </p>" in " ".join(olga.get(desk_of(event)).text.split())
    event.ask_for_bye(club.kid, 1)
    assert "Absent so far: Kid" in olga.get(desk_of(event)).text


def test_home_tells_a_player_of_their_bye(evening, club):
    event = Event(club, [club.ana, club.ben, club.cat], system_name="keizer")
    bye = event.pair().pairings.get(second=None).first.player
    assert "Round 1: Bye" in browser(bye).get("/").text


def test_a_go_desk_calls_a_draw_jigo(evening, club, olga):
    club.takes_up("go", ana="1d", ben="1d")
    event = Event(club, [club.ana, club.ben], tournament={"discipline": "go"}, rounds=1)
    event.pair()
    assert 'title="Jigo"' in olga.get(desk_of(event, 1)).text
