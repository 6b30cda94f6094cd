"""Who is told what by push, and what is never announced."""

import pytest
from allauth.account.models import EmailAddress
from django.core import mail
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Player
from castles.membership import admit_member, ask_to_join
from castles.models import Delivery, Notice
from castles.notice_choices import choose_topics
from castles.notices import send_due_deliveries
from games.reports import report_result
from games.rulings import rule_on_game
from games.terms import Changes
from nights.attendance import set_attendance
from nights.open_and_close import close_night
from nights.pairing import pair_by_hand, pair_waiting
from people.erasure import erase_player
from push.models import PushDelivery
from push.queueing import queue_deliveries
from push.sending import send_owed_pushes
from tests.club import later, person
from tests.pseudo_language import pseudo, pseudo_catalog
from tests.push.steps import WEDNESDAY, remind, seat
from tests.tournaments.steps import Event

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("evening")]


def test_a_board_names_its_number_and_the_opponent_and_a_guardian_gets_their_wards(club, device):
    ward = club.admit(Player.objects.create(name="Ward", guardian=club.cat))
    ana, anas_tablet, cat, ben = map(device, (club.ana, club.ana, club.cat, club.ben))
    night = seat(club, club.ana, ward)
    send_owed_pushes()
    send_owed_pushes()

    assert ana.messages == anas_tablet.messages
    assert ana.messages == [
        {
            "title": "Board 1 is ready",
            "body": "Against Ward · Rooks",
            "path": night.get_absolute_url(),
            "tag": f"board-{club.ana.pk}",
            "lang": "en-gb",
        }
    ]
    assert (cat.titles, cat.messages[0]["body"]) == (["Board 1 is ready for Ward"], "Against Ana · Rooks")
    assert ben.requests == []
    assert (Notice.objects.count(), Delivery.objects.count(), PushDelivery.objects.count()) == (0, 0, 0)


def test_a_handicap_game_reads_the_same_from_both_sides(club, device):
    club.takes_up("go", ana="1d", ben="5k")
    ana, ben = device(club.ana), device(club.ben)
    pair_waiting(actor=club.olga, night=club.night(club.ana, club.ben, with_handicaps=True))
    send_owed_pushes()

    said = [(each["title"], each["body"]) for each in ana.messages + ben.messages]
    assert said == [("Board 1 is ready", "Against Ben · Rooks"), ("Board 1 is ready", "Against Ana · Rooks")]


@pytest.mark.parametrize("is_queued", [False, True])
@pytest.mark.parametrize("since", ["called off", "reported", "closed", "an hour"])
def test_a_board_that_is_over_is_not_announced(club, device, evening, since, is_queued):
    ana = device(club.ana)
    night = seat(club, club.ana, club.ben)
    if is_queued:
        queue_deliveries()
    if since == "called off":
        set_attendance(actor=club.ana, night=night, player=club.ana, state="left")
    elif since == "reported":
        report_result(actor=club.ana, game=night.boards.get().game, changes=Changes("1-0"))
    elif since == "closed":
        close_night(actor=club.olga, night=night)
    else:
        evening.shift(3601)
    send_owed_pushes()

    assert (ana.requests, PushDelivery.objects.count()) == ([], 0)


def test_a_service_keeps_a_board_only_for_the_rest_of_its_hour(club, device):
    ana = device(club.ana)
    seat(club, club.ana, club.ben)
    with later(minutes=50):
        send_owed_pushes()
    assert (0 < int(ana.requests[0]["TTL"]) <= 600, ana.requests[0]["Urgency"]) == (True, "high")


def test_a_game_to_confirm_a_dispute_and_its_ruling_each_open_the_game(club, device):
    ana, ben, olga = map(device, (club.ana, club.ben, club.olga))
    game = club.add(club.ana, club.ben)
    send_owed_pushes()
    report_result(actor=club.ben, game=game, changes=Changes("0-1"))
    send_owed_pushes()
    rule_on_game(actor=club.olga, game=game, changes=Changes("0-1"))
    send_owed_pushes()

    assert ana.titles == ["A game is disputed", "The result of a game has been set"]
    assert ben.titles == ["A game waits for you to confirm it", "The result of a game has been set"]
    assert olga.titles == ["A game is disputed"]
    assert [each["body"] for each in ana.messages] == ["Ana – Ben · Rooks", "Ana – Ben · You lost · Rooks"]
    assert [each["body"] for each in ben.messages] == ["Ana – Ben · Rooks", "Ana – Ben · You won · Rooks"]
    paths = {each["path"] for each in ana.messages + ben.messages + olga.messages}
    assert paths == {game.get_absolute_url()}


def test_nothing_is_sent_of_a_game_that_is_confirmed_or_from_before_the_subscription(club, device):
    club.add(club.cat, club.ben)
    ben = device(club.ben)
    club.play(club.ana, club.ben)
    send_owed_pushes()
    assert ben.requests == []


@pytest.mark.parametrize("since", ["disputed", "no longer the guardian"])
def test_nobody_is_asked_to_confirm_a_game_that_no_longer_waits_for_them(club, device, settings, since):
    settings.EMAIL_URL = "smtp://stand-in"
    EmailAddress.objects.create(user=club.ben.user, email="ben@example.org", verified=True)
    choose_topics(actor=club.ben, mail=["confirm"])
    ben, ward = device(club.ben), club.admit(Player.objects.create(name="Ward", guardian=club.ben))
    game = club.add(club.ana, ward)
    queue_deliveries()
    assert (PushDelivery.objects.count(), Delivery.objects.count()) == (1, 1)
    if since == "disputed":
        report_result(actor=club.ben, game=game, changes=Changes("0-1"))
    else:
        Player.objects.filter(pk=ward.pk).update(guardian=club.cat)
    send_owed_pushes()
    with later(minutes=11):
        send_due_deliveries()

    assert (ben.titles, mail.outbox) == ([], [])


def test_a_ruling_that_is_tried_again_does_not_replace_newer_news_of_its_game(club, device):
    ben = device(club.ben)
    ben.replies = [(503, {"Retry-After": 100})]
    game = club.enter(club.ana, club.ben)
    send_owed_pushes()
    rule_on_game(actor=club.olga, game=game, changes=Changes("0-1"), reason="A slip of the pen")
    send_owed_pushes()
    with later(minutes=5):
        send_owed_pushes()

    assert (ben.titles, PushDelivery.objects.count()) == (["A game has been corrected"], 0)


def test_organizers_hear_of_someone_at_the_door_who_hears_of_being_admitted(club, device):
    eve, fay, invitation = person("Eve"), person("Fay"), club.castle.invitations.get()
    olga, ana, otto, eves = map(device, (club.olga, club.ana, club.otto, eve))
    waiting = ask_to_join(actor=eve, invitation=invitation)
    admit_member(actor=club.olga, membership=ask_to_join(actor=fay, invitation=invitation))
    send_owed_pushes()
    ask_to_join(actor=eve, invitation=invitation)
    admit_member(actor=club.olga, membership=waiting)
    send_owed_pushes()

    assert [(each["title"], each["path"]) for each in olga.messages] == [("Eve asks to join", "/inbox/")]
    assert eves.titles == ["A request to join was accepted"]
    assert ana.requests == otto.requests == []
    assert not club.olga.notices.exists()


def test_each_channel_brings_only_the_chosen_topics(club, device, settings):
    settings.EMAIL_URL = "smtp://stand-in"
    EmailAddress.objects.create(user=club.ben.user, email="ben@example.org", verified=True)
    ben = device(club.ben)
    choose_topics(actor=club.ben, push=["confirm"], mail=["dispute"])
    seat(club, club.ben, club.cat)
    club.add(club.ana, club.ben)
    club.enter(club.dan, club.ben)
    send_owed_pushes()
    with later(minutes=11):
        send_due_deliveries()

    assert ben.titles == ["A game waits for you to confirm it"]
    assert [each.subject for each in mail.outbox] == [
        "[Rookery] The result of a game has been set: Dan – Ben"
    ]


def test_a_push_and_a_mail_are_in_their_readers_language(club, device, settings):
    settings.EMAIL_URL = "smtp://stand-in"
    EmailAddress.objects.create(user=club.ben.user, email="ben@example.org", verified=True)
    ana, ben = device(club.ana), device(club.ben)
    with pseudo_catalog() as language:
        club.ben.language, club.ben.wants_mail = language, True
        club.ben.save()
        seat(club, club.ana, club.ben)
        club.add(club.cat, club.ben)
        send_owed_pushes()
        with later(minutes=11):
            send_due_deliveries()

    to_confirm = pseudo("A game waits for you to confirm it")
    assert ana.titles == ["Board 1 is ready"]
    assert set(ben.titles) == {pseudo("Board 1 is ready"), to_confirm}
    assert {each["lang"] for each in ben.messages} == {language}
    assert to_confirm in mail.outbox[0].subject
    assert to_confirm in mail.outbox[0].body


def test_a_mail_names_an_erased_player_in_its_readers_language(club, settings):
    settings.EMAIL_URL = "smtp://stand-in"
    EmailAddress.objects.create(user=club.ben.user, email="ben@example.org", verified=True)
    with pseudo_catalog() as language:
        club.ben.language, club.ben.wants_mail = language, True
        club.ben.save()
        club.enter(club.cat, club.ben)
        erase_player(actor=club.cat, player=club.cat)
        with later(minutes=11):
            send_due_deliveries()

    assert pseudo("Former player") in mail.outbox[0].subject


def test_the_longest_names_fit_in_a_message(club, device):
    ana = device(club.ana)
    event = Event(club, [club.ana, club.ben], name="𠮷" * 200, days=[WEDNESDAY])
    event.tournament.sections.update(name="𠮷" * 200)
    remind()
    assert ana.messages[0]["body"].startswith("𠮷" * 200)


def test_subscriptions_add_no_query_and_no_send_to_a_pairing_or_a_report(club, device):
    def count_queries(first, second):
        night = club.night(first, second)
        with CaptureQueriesContext(connection) as queries:
            pair_by_hand(actor=club.olga, night=night, first=first, second=second)
            report_result(actor=first, game=night.boards.last().game, changes=Changes("1-0"))
        assert not [each for each in queries if "push_" in each["sql"]]
        return len(queries)

    count_queries(*(club.admit(person(name)) for name in ("Eve", "Fay")))
    without = count_queries(club.ana, club.ben)
    cat, dan = device(club.cat), device(club.dan)

    assert count_queries(club.cat, club.dan) == without
    assert cat.requests == dan.requests == []
