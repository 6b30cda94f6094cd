"""Sections, their limits and prizes; seeds; and copying, renaming and deleting a tournament."""

from datetime import date

import pytest
from django.db import transaction

from accounts.models import Player
from castles.membership import set_junior
from games.models import Game
from games.verification import verify_pool
from ratings.models import Rating
from tests.club import counted
from tests.tournaments.invariants import check_tournaments
from tests.tournaments.steps import Event, add_members, refused, report
from tournaments import drafts, entries, rounds, sections
from tournaments.models import Section, Tournament
from tournaments.prizes import list_prizes
from tournaments.tournament_settings import change_tournament, copy_tournament, delete_tournament


def test_a_section_takes_only_those_within_its_limits(club):
    event = Event(club, lowest_level="1400", highest_level="1800")
    for rating in 1801, 1399, None:
        with refused("outside_limits"):
            event.enter(club.ana, rating=rating)
    assert [event.enter(club.ana, rating=1800).rating, event.enter(club.ben, rating=1400).rating] == [
        1800,
        1400,
    ]

    juniors = sections.add_section(
        actor=club.olga, tournament=event.tournament, name="U12", juniors_only=True
    )
    with refused("outside_limits"):
        entries.enter_players(actor=club.cat, section=juniors, players=[club.cat])
    for player in club.ana, club.cat:
        set_junior(actor=club.olga, membership=club.membership(player), is_junior=True)
    entries.enter_players(actor=club.cat, section=juniors, players=[club.cat])
    with refused("in_another_section"):
        entries.enter_players(actor=club.ana, section=juniors, players=[club.ana])
    assert [str(each) for each in Section.objects.all()] == [
        "Club Championship: Main",
        "Club Championship: U12",
    ]


def test_two_sections_share_no_board_number(club):
    players = add_members(club, 8)
    event = Event(club, players[:4], system_name="keizer")
    minor = sections.add_section(actor=club.olga, tournament=event.tournament, name="Minor")
    entries.enter_players(actor=club.olga, section=minor, players=players[4:])
    round_ = minor.find_next_round()
    drafts.queue_pairing(actor=club.olga, round_=round_)
    rounds.publish_round(actor=club.olga, round_=round_)
    event.pair()

    assert [each.number for each in (*event.boards(1), *round_.pairings.all())] == [1, 2, 3, 4]
    with refused("has_begun"):
        sections.delete_section(actor=club.olga, section=minor)


def test_class_and_junior_prizes_go_to_the_best_placed_who_qualifies(club):
    field = [club.ana, club.ben, club.cat, club.dan]
    event = Event(club, field, system_name="round_robin", class_prizes=["1985", "900"], has_junior_prize=True)
    set_junior(actor=club.olga, membership=club.membership(club.dan), is_junior=True)
    event.play(3)

    assert {prize.title: [*map(str, prize.winners)] for prize in list_prizes(event.section, event.table)} == {
        "First": ["Ana"],
        "Second": ["Ben"],
        "Third": ["Cat"],
        "Best up to 1985": ["Cat"],
        "Best junior": ["Dan"],
    }


def test_seeds_come_from_a_given_number_then_a_rating_that_all_may_see(club):
    club.season(club.ben, 6, opponents=[club.cat])
    Player.objects.filter(pk=club.cat.pk).update(privacy="only_me")
    event = Event(club, system_name="keizer")
    for player, rating in (club.cat, None), (club.ana, 100), (club.ben, None), (club.dan, 3000):
        event.enter(player, rating=rating)
    event.draft()

    assert [*map(str, event.section.entrants.order_by("starting_number"))] == ["Dan", "Ben", "Ana", "Cat"]


@pytest.mark.parametrize("system", ["swiss", "round_robin", "keizer", "mcmahon"])
def test_a_hidden_rating_changes_no_seed_board_or_standing(club, system):
    club.takes_up("go", ana="2d", ben="5k", cat="9k")
    club.season(club.ana, 9)
    Player.objects.filter(pk=club.ana.pk).update(privacy="only_me")
    club.ana.refresh_from_db()
    event = Event(club, system_name=system)

    def run(hidden_rating):
        """Return all that a tournament shows, and undo it so that the next has the same ids and lots."""
        with transaction.atomic():
            Rating.objects.filter(player=club.ana).update(rating=hidden_rating)
            for player in club.ana, club.ben, club.cat, club.dan, club.kid:
                event.enter(player)
            for _ in range(2):
                drafts.make_draft(event.draft())
                round_ = event.publish()
                for pairing in event.boards(round_.number):
                    event.decide(pairing, "first_won")
            seeds = event.section.entrants.values_list("player", "starting_number", "seen_rating", "rank")
            shown = list(seeds), event.pairs(1), event.pairs(2), list(event.points().items())
            transaction.set_rollback(True)
        return shown

    assert run(200) == run(2900)


def test_a_copy_has_the_rules_and_arbiters_and_no_entrants(club):
    rules = {"scoring": {"win": "3", "draw": "1"}, "tiebreaks": ["sb"], "class_prizes": ["1500"]}
    event = Event(club, [club.ana], tournament={"arbiters": [club.dan], "speed": "blitz"}, **rules)
    sections.add_section(actor=club.olga, tournament=event.tournament, name="Minor", system_name="keizer")
    days = [date(2027, 1, day) for day in (5, 12, 19)]

    copy = copy_tournament(actor=club.olga, original=event.tournament, name="Next", days=days)

    assert [*map(sections.read_settings, copy.sections.all())] == [
        *map(sections.read_settings, event.tournament.sections.all())
    ]
    assert (copy.speed, [*map(str, copy.panel.arbiters.all())]) == ("blitz", ["Dan"])
    assert [each.day for each in copy.sections.first().rounds.all()] == days
    assert not copy.sections.first().entrants.exists()


def test_new_scoring_applies_to_the_rounds_already_played(club):
    event = Event(club, [club.ana, club.ben, club.cat], system_name="round_robin")
    event.play()
    sections.change_section(actor=club.olga, section=event.section, scoring={"win": "3", "draw": "1"})
    assert event.points()["Ben"] == 3


def test_a_new_name_reaches_the_games_and_the_ledger(club):
    event = Event(club, [club.ana, club.ben], system_name="keizer")
    event.play()
    change_tournament(actor=club.olga, tournament=event.tournament, name="Winter Cup")

    assert (Game.objects.get().event, verify_pool("chess")) == ("Winter Cup", None)


def test_deleting_a_tournament_keeps_only_its_reported_games(club):
    event = Event(
        club, [club.ana, club.ben, club.cat, club.dan], system_name="round_robin", is_any_order=True
    )
    event.pair()
    event.decide(event.board_of(club.ana, 1), "draw")
    report(event.board_of(club.ben, 1).game, club.ben, club.ben)
    with refused():
        delete_tournament(actor=club.ana, tournament=event.tournament)

    delete_tournament(actor=club.olga, tournament=event.tournament)

    assert sorted(Game.objects.values_list("status", flat=True)) == ["confirmed", "waiting"]
    assert (Tournament.objects.count(), counted(club.ana)) == (0, 1)
    check_tournaments()
