"""What is told of a pairing that is made for later, changed or called off."""

from datetime import date

import pytest
from allauth.account.models import EmailAddress
from django.core import mail

from accounts.models import Player
from castles.membership import end_membership
from castles.models import Notice
from castles.notice_choices import choose_topics
from castles.notices import send_due_deliveries
from nights.attendance import set_attendance
from nights.open_and_close import close_night
from nights.pairing import pair_by_hand, swap_players
from nights.tournament_boards import start_board
from people.erasure import erase_player
from push.sending import send_owed_pushes
from tests.club import later
from tests.push.steps import WEDNESDAY, seat
from tests.tournaments.steps import Event
from tournaments.results import add_board, remove_board
from tournaments.rounds import take_back_round
from tournaments.sections import change_section
from tournaments.tasks import send_round_reminders
from tournaments.tournament_settings import delete_tournament

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("evening")]

PAIRED = "A tournament's next games have been paired. The home page has them"
POSTPONED = "A tournament game has been postponed"


@pytest.mark.parametrize("is_paired_again", [False, True])
def test_a_call_off_replaces_its_boards_notification_and_no_newer_one(club, device, is_paired_again):
    ward = club.admit(Player.objects.create(name="Ward", guardian=club.cat))
    cat, night = device(club.cat), seat(club, club.ana, ward)
    send_owed_pushes()
    set_attendance(actor=club.ana, night=night, player=club.ana, state="left")
    if is_paired_again:
        set_attendance(actor=club.ben, night=night, player=club.ben, state="ready")
        pair_by_hand(actor=club.olga, night=night, first=club.ben, second=ward)
    send_owed_pushes()

    [call_off] = [each for each in cat.messages if "called off" in each["title"]]
    assert (call_off["tag"] == cat.messages[0]["tag"]) is not is_paired_again


def test_a_board_left_unfinished_last_week_does_not_stop_a_call_off_replacing_tonights(club, device, evening):
    close_night(actor=club.olga, night=seat(club, club.ben, club.cat))
    evening.shift(7 * 24 * 3600)
    ben, night = device(club.ben), seat(club, club.ana, club.ben)
    send_owed_pushes()
    set_attendance(actor=club.ana, night=night, player=club.ana, state="left")
    send_owed_pushes()
    assert [each["tag"] for each in ben.messages] == [f"board-{club.ben.pk}"] * 2


def test_a_round_that_is_taken_back_replaces_its_boards_notification(club, device):
    ward = club.admit(Player.objects.create(name="Ward", guardian=club.cat))
    ana, cat = device(club.ana), device(club.cat)
    round_ = Event(club, [club.ana, ward], system_name="round_robin").pair()
    send_owed_pushes()
    take_back_round(actor=club.olga, round_=round_)
    send_owed_pushes()
    assert [each["tag"] for each in ana.messages] == [f"board-{club.ana.pk}"] * 2
    assert [each["tag"] for each in cat.messages] == [f"board-{ward.pk}"] * 2


def test_a_tournaments_board_is_announced_when_it_is_published_and_not_once_it_is_taken_back(club, device):
    ana, event = device(club.ana), Event(club, [club.ana, club.ben, club.cat, club.dan])
    event.draft()
    send_owed_pushes()
    take_back_round(actor=club.olga, round_=event.publish())
    send_owed_pushes()
    assert ana.titles == ["A tournament's round has been taken back, and will be paired again"]

    event.publish()
    send_owed_pushes()
    [board] = ana.messages[1:]
    assert [board[key] for key in ("title", "body", "path")] == [
        f"Board {event.board_of(club.ana).number} is ready",
        "Against Cat · Club Championship",
        "/",
    ]


def test_a_game_with_no_date_is_announced_when_it_gets_a_board(club, device):
    ben = device(club.ben)
    event = Event(club, [club.ana, club.ben], rounds=1)
    event.pair()
    event.decide(event.board_of(club.ana), "postponed")
    send_owed_pushes()
    assert ben.titles == [POSTPONED]

    start_board(actor=club.ana, night=club.night(club.ana, club.ben), game=event.board_of(club.ana).game)
    send_owed_pushes()
    assert ben.titles == [POSTPONED, "Board 1 is ready"]


def test_a_postponement_replaces_its_boards_notification_once(club, device):
    ward = club.admit(Player.objects.create(name="Ward", guardian=club.cat))
    cat, olga, event = device(club.cat), device(club.olga), Event(club, [club.olga, ward], rounds=1)
    event.pair()
    send_owed_pushes()
    for _ in range(2):
        event.decide(event.board_of(ward), "postponed")
        send_owed_pushes()

    assert cat.titles == ["Board 1 is ready for Ward", POSTPONED]
    assert [each["tag"] for each in cat.messages] == [f"board-{ward.pk}"] * 2
    assert olga.titles == ["Board 1 is ready"]


@pytest.mark.parametrize("then", ["no_result", "first_won", "first_forfeited"])
def test_a_postponement_that_no_longer_holds_is_not_sent(club, device, then):
    ben, event = device(club.ben), Event(club, [club.ana, club.ben], rounds=1)
    event.pair()
    event.decide(event.board_of(club.ana), "postponed")
    event.decide(event.board_of(club.ana), then)
    send_owed_pushes()

    assert club.ben.notices.filter(outcome="postponed").exists()
    assert POSTPONED not in ben.titles


@pytest.mark.parametrize("is_any_order", [False, True])
def test_a_late_entry_in_any_order_tells_each_player_of_their_new_games_once(club, device, is_any_order):
    event = Event(club, [club.ana, club.ben, club.cat], system_name="round_robin", is_any_order=is_any_order)
    event.pair()
    event.withdraw(club.cat)
    send_owed_pushes()
    devices = [device(each) for each in (club.ana, club.ben, club.dan, club.cat)]
    event.enter(club.dan)
    event.enter(club.dan)
    send_owed_pushes()

    told = [PAIRED] if is_any_order else []
    assert [each.titles for each in devices] == [told, told, told, []]


@pytest.mark.parametrize(
    ("day", "title"),
    [
        (None, "Board 1 is ready"),
        (date(2026, 6, 2), "Board 1 is ready"),
        (WEDNESDAY, PAIRED),
    ],
)
def test_a_published_round_is_one_push_whatever_its_date(club, device, day, title):
    ana, event = device(club.ana), Event(club, [club.ana, club.ben], rounds=1)
    event.section.rounds.update(day=day)
    event.pair()
    send_owed_pushes()
    assert ana.titles == [title]


@pytest.mark.parametrize("change", [pair_by_hand, swap_players])
def test_whoever_loses_their_board_to_an_organizers_change_is_told(club, device, change):
    ana, ben, night = device(club.ana), device(club.ben), seat(club, club.ana, club.ben)
    set_attendance(actor=club.cat, night=night, player=club.cat, state="ready")
    send_owed_pushes()
    change(
        actor=club.olga, night=night, first=club.cat, second=club.ana if change is pair_by_hand else club.ben
    )
    send_owed_pushes()

    assert ana.titles == ["Board 1 is ready"] * 2
    assert ben.titles[1:] == ["A pairing was called off because an organizer has changed the boards"]
    assert (ben.messages[1]["tag"], ben.requests[1]["Urgency"]) == (f"board-{club.ben.pk}", "high")


@pytest.mark.parametrize("is_paired_again", [False, True])
def test_a_removed_board_is_told_of_unless_its_player_has_a_new_one(club, device, is_paired_again):
    ana, event = device(club.ana), Event(club, [club.ana, club.ben, club.cat, club.dan])
    round_ = event.pair()
    send_owed_pushes()
    removed = event.board_of(club.ana)
    remove_board(actor=club.olga, pairing=removed)
    if is_paired_again:
        add_board(actor=club.olga, round_=round_, first=removed.second, second=removed.first)
    send_owed_pushes()

    called_off = "An arbiter has called off a pairing in a tournament"
    assert ana.titles[1:] == [f"Board {removed.number} is ready" if is_paired_again else called_off]
    assert ana.messages[1]["tag"] == f"board-{club.ana.pk}"
    assert 0 < int(ana.requests[1]["TTL"]) <= 3600


def test_a_board_that_is_added_to_a_later_days_round_is_told_with_its_opponent(club, device):
    ward = club.admit(Player.objects.create(name="Ward", guardian=club.dan))
    dan, event = device(club.dan), Event(club, [club.ana, club.ben, club.cat], days=[WEDNESDAY])
    round_ = event.pair()
    add_board(actor=club.olga, round_=round_, first=event.entrant(club.cat), second=event.enter(ward))
    send_owed_pushes()

    [message], [request] = dan.messages, dan.requests
    assert (
        message["body"] == "Ward · Club Championship · Round 1 · Wed 10 Jun · Board 2 · Against Cat · Rooks"
    )
    assert (message["path"], request["Urgency"]) == ("/", "normal")


@pytest.mark.parametrize("is_erased", [False, True])
def test_the_opponent_of_someone_who_withdraws_from_a_later_days_round_is_told(club, device, is_erased):
    event = Event(club, [club.ana, club.ben, club.cat, club.dan], days=[WEDNESDAY])
    event.pair()
    Notice.objects.all().delete()
    ben, cat = device(club.ben), device(club.cat)
    if is_erased:
        erase_player(actor=club.ana, player=club.ana)
    else:
        event.withdraw(club.ana)
    send_owed_pushes()

    assert cat.titles == ["A tournament game will not be played, because the opponent has withdrawn"]
    assert cat.messages[0]["path"] == event.section.get_absolute_url()
    assert ben.titles == []


@pytest.mark.parametrize(
    ("day", "is_published_again", "subjects"),
    [
        (None, True, []),
        (WEDNESDAY, False, ["A tournament's round has been taken back, and will be paired again"]),
    ],
)
def test_no_mail_tells_of_a_round_as_it_no_longer_is(club, settings, day, is_published_again, subjects):
    settings.EMAIL_URL = "smtp://stand-in"
    EmailAddress.objects.create(user=club.ben.user, email="ben@example.org", verified=True)
    choose_topics(actor=club.ben, mail=["round"])
    event = Event(club, [club.ana, club.ben], rounds=1)
    event.section.rounds.update(day=day)
    take_back_round(actor=club.olga, round_=event.pair())
    if is_published_again:
        event.publish()
    with later(minutes=11):
        send_due_deliveries()

    assert [each.subject for each in mail.outbox] == [
        f"[Rookery] {each}: Club Championship · Round 1" for each in subjects
    ]


@pytest.mark.parametrize("change", ["moved", "removed", "withdrawn", "taken back"])
def test_news_of_a_later_days_board_replaces_its_notification(club, device, change):
    cat, event = device(club.cat), Event(club, [club.ana, club.ben, club.cat, club.dan], days=[WEDNESDAY])
    round_ = event.pair()
    send_owed_pushes()
    if change == "moved":
        change_section(actor=club.olga, section=event.section, days=[date(2026, 6, 17)])
    elif change == "removed":
        remove_board(actor=club.olga, pairing=event.board_of(club.cat))
    elif change == "withdrawn":
        event.withdraw(club.ana)
    else:
        take_back_round(actor=club.olga, round_=round_)
    send_owed_pushes()

    assert [each["tag"] for each in cat.messages] == [f"round-{round_.pk}-{club.cat.pk}"] * 2
    assert (cat.titles[1] == "A tournament's round has a new date") is (change == "moved")
    assert ("Wed 17 Jun" in cat.messages[1]["body"]) is (change == "moved")
    assert int(cat.requests[1]["TTL"]) > 3600


def test_a_game_that_is_gone_is_not_announced_and_a_former_member_hears_nothing(club, device):
    ben, cat = device(club.ben), device(club.cat)
    event = Event(club, [club.ana, club.ben, club.cat, club.dan], days=[WEDNESDAY])
    event.pair()
    send_round_reminders()
    end_membership(actor=club.ben, membership=club.membership(club.ben))
    event.withdraw(club.ana)
    event.withdraw(club.dan)
    send_owed_pushes()

    assert cat.titles == ["A tournament game will not be played, because the opponent has withdrawn"]
    assert ben.titles == []


def test_those_with_a_game_to_come_hear_that_their_tournament_is_deleted(club, device):
    event = Event(club, [club.ana, club.ben, club.cat, club.dan])
    event.pair()
    event.decide(event.board_of(club.ana), "first_won")
    ana, ben = device(club.ana), device(club.ben)
    delete_tournament(actor=club.olga, tournament=event.tournament)
    send_owed_pushes()

    assert ben.titles == ["A tournament has been deleted, and its remaining games will not be played"]
    assert ana.titles == []


def test_a_late_entrant_hears_that_a_round_robin_in_any_order_is_taken_back(club, device):
    cat, event = (
        device(club.cat),
        Event(club, [club.ana, club.ben], system_name="round_robin", is_any_order=True),
    )
    round_ = event.pair()
    event.enter(club.cat)
    take_back_round(actor=club.olga, round_=round_)
    send_owed_pushes()

    assert [(each["title"], each["body"]) for each in cat.messages] == [
        ("A tournament's round has been taken back, and will be paired again", "Club Championship · Rooks")
    ]
