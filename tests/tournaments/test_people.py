"""What merges, claims, erasure, leaving and the Castle's own fate do to a tournament."""

import pytest

from accounts.models import Player
from castles.access_links import issue_link
from castles.closing import set_closed
from castles.host import make_host
from castles.membership import end_membership
from games.models import Game
from games.suspension import set_suspended
from games.tasks import run_queued_rebuilds
from games.verification import verify_pool
from people.castle_deletion import delete_castle
from people.duplicate_games import find_duplicates_before_merge
from people.erasure import erase_player
from people.link_redemption import redeem_link
from people.merges import propose_merge, undo_merge
from tests.club import browser, counted, person
from tests.product.world import stored_rows
from tests.tournaments.invariants import check_tournaments
from tests.tournaments.steps import Event, add_members, refused, report
from tournaments import entries, sections
from tournaments.models import Tournament
from tournaments.prizes import list_prizes

pytestmark = pytest.mark.both_databases
# How many of a round robin's three rounds are played before the change.
before_during_and_after = pytest.mark.parametrize("played", [0, 1, 3])


@pytest.fixture
def twin(club):
    """A second row for Kid."""
    return club.admit(Player.objects.create(name="Kiddo"))


def start(club, first, played, **more):
    event = Event(club, [first, club.ana, club.ben, club.cat], system_name="round_robin", **more)
    event.play(played)
    return event


def merge(club, kept, duplicate):
    return propose_merge(actor=club.olga, castle=club.castle, kept=kept, duplicate=duplicate)


def undo(club, merged):
    undo_merge(actor=club.olga, castle=club.castle, merge_id=merged.pk)


def check_all():
    check_tournaments()
    assert verify_pool("chess") is None


@before_during_and_after
def test_a_merge_moves_an_entry_and_its_undo_gives_back_every_game_of_it(club, twin, played):
    event = start(club, twin, played)
    merged = merge(club, club.kid, twin)
    event.play(3 - played)
    assert (event.points()["Kid"], counted(club.kid)) == (3, 3)

    undo(club, merged)
    assert (event.points()["Kiddo"], counted(twin), counted(club.kid)) == (3, 3, 0)
    check_all()


@before_during_and_after
def test_a_claim_keeps_the_entry(club, played):
    event, newcomer = start(club, club.kid, played), person("Kim")
    path = issue_link(actor=club.olga, player=club.kid, kind="claim")[1]
    redeem_link(secret=path.strip("/").rpartition("/")[2], user=newcomer.user)
    event.play(3 - played)

    assert event.entrant(club.kid).player.user.username == "kim"
    assert (event.points()["Kid"], counted(club.kid)) == (3, 3)
    check_all()


def test_one_person_entered_twice_is_left_with_one_entry_and_an_undo_restores_the_other(club, twin):
    event = Event(club, [club.kid, twin, club.ana, club.ben, club.cat], system_name="keizer")
    event.ask_for_bye(twin, 3)
    merged = merge(club, club.kid, twin)
    event.play()
    assert event.section.entrants.count() == 4

    undo(club, merged)
    event.play()
    assert event.entrant(twin).starting_number == 5
    assert event.outcome(event.board_of(twin, 3)) == "requested_bye"
    check_all()


def test_a_merge_keeps_the_entry_of_one_who_moved_to_another_section(club, twin):
    event = start(club, twin, 1)
    event.withdraw(twin)
    minor = sections.add_section(actor=club.olga, tournament=event.tournament, name="Minor")
    entries.enter_players(actor=club.olga, section=minor, players=[twin, club.kid])
    merge(club, club.kid, twin)

    assert [each.player for each in minor.entrants.all()] == [club.kid]
    assert event.entrant(club.kid).has_withdrawn


def test_two_who_were_both_paired_in_a_section_are_two_people(club, twin):
    Event(club, [club.kid, club.ana, twin, club.ben], system_name="keizer").pair()
    with refused("played_each_other"):
        merge(club, club.kid, twin)


def test_of_a_game_entered_under_both_names_the_tournaments_copy_stays(club, twin, evening):
    start(club, twin, 1)
    casual = club.enter(club.kid, club.cat)
    assert find_duplicates_before_merge(club.kid, twin) == [casual]


@before_during_and_after
def test_an_erased_entrant_leaves_no_name_and_the_others_play_on(club, played):
    zed = club.admit(person("Zebedee"))
    event = start(club, zed, played, name="Zebedee Cup", tournament={"arbiters": [zed]})
    sections.change_section(actor=club.olga, section=event.section, name="Friends of Zebedee")
    erase_player(actor=zed, player=zed)
    while event.round():
        event.play()

    assert "zebedee" not in str(stored_rows()).lower()
    assert (event.table.is_finished, Game.objects.of(zed).count()) == (True, played)
    assert event.points()["Ana"] == 2
    check_all()


def test_the_open_board_of_an_erased_entrant_can_still_be_decided(club):
    event = Event(club, [club.ana, club.ben], system_name="keizer")
    event.pair()
    erase_player(actor=club.ben, player=club.ben)
    for outcome in "draw", "both_forfeited":
        event.decide(event.boards(1)[0], outcome)
        assert event.outcome(event.boards(1)[0]) == outcome
    check_all()


def test_one_who_leaves_the_castle_is_withdrawn_at_the_next_pairing(club):
    event = Event(club, [club.dan, *add_members(club, 4)], system_name="keizer")
    event.play()
    event.draft()
    end_membership(actor=club.dan, membership=club.membership(club.dan))
    with refused("not_a_member"):
        event.publish()
    event.pair()

    assert event.entrant(club.dan).last_round == 1
    assert not event.round(2).pairings.of(event.entrant(club.dan)).exists()


def test_a_closed_castle_pairs_nothing_and_keeps_its_standings(club):
    event = start(club, club.dan, 1)
    set_closed(actor=club.olga, castle=club.castle, closed=True)
    for change in event.draft, lambda: event.enter(club.kid), lambda: Event(club):
        with refused("castle_closed"):
            change()
    assert event.points()["Dan"] == 1


def test_suspending_a_castle_takes_the_ratings_and_leaves_the_standings(club):
    event, host = start(club, club.dan, 3), person("Hope")
    make_host(host.user)
    set_suspended(actor=host, castle=club.castle, suspended=True)
    run_queued_rebuilds()

    assert (event.points()["Dan"], counted(club.dan)) == (3, 0)


def test_a_castle_with_a_round_and_no_results_can_be_deleted(club):
    start(club, club.kid, 0, tournament={"arbiters": [club.dan]}).pair()
    delete_castle(actor=club.olga, castle=club.castle)

    assert (Tournament.objects.count(), Game.objects.count()) == (0, 0)


def test_someone_who_has_left_gets_no_link_to_a_tournament_that_they_cannot_open(club):
    event = Event(club, [club.ana, club.ben], rounds=1)
    event.play()
    path = event.board_of(club.ana).game.get_absolute_url()

    end_membership(actor=club.ana, membership=club.membership(club.ana))

    assert [f"{path}tournament/" in browser(each).get(path).text for each in (club.ana, club.ben)] == [
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("rules", "kept"), [({"tiebreaks": ["ARO"]}, 1970), ({"class_prizes": ["1975"]}, 1970), ({}, None)]
)
def test_an_erasure_moves_no_place_and_no_prize(club, rules, kept):
    def read_outcome():
        prizes = [
            (each.title, [winner.pk for winner in each.winners])
            for each in list_prizes(event.section, event.table)
        ]
        return prizes, [(row.entrant, row.place, row.tiebreaks) for row in event.table.standings]

    event = Event(club, [club.ana, club.ben, club.cat, club.dan], rounds=2, **rules)
    event.play(2)
    before = read_outcome()
    erase_player(actor=club.dan, player=club.dan)

    assert read_outcome() == before
    assert event.entrant(club.dan).rating == kept


def test_a_closed_castle_takes_no_result_of_a_game_that_had_no_date(club):
    event = Event(club, [club.ana, club.ben], system_name="round_robin", is_any_order=True)
    event.pair()
    game = event.board_of(club.ana).game
    assert game.get_absolute_url() in browser(club.ana).get("/").text
    set_closed(actor=club.olga, castle=club.castle, closed=True)

    home = browser(club.ana).get("/").text
    assert (game.get_absolute_url() in home, "Club Championship" in home) == (False, False)
    with refused("castle_closed"):
        report(Game.objects.get(pk=game.pk), club.ana, club.ana)
    board = event.board_of(club.ana)
    with refused("castle_closed"):
        event.decide(board, "draw")
    event.decide(board, "both_forfeited")
    with refused("castle_closed"):
        event.decide(board, "postponed")
