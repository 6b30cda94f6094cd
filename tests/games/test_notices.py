"""The notices that are sent about games."""

from smtplib import SMTPDataError, SMTPRecipientsRefused
from unittest.mock import patch

import pytest
from allauth.account.models import EmailAddress
from django.core import mail

from accounts.models import Player
from castles.models import Delivery
from games.reports import report_result, withdraw_report
from games.rulings import rule_on_game
from games.tasks import send_reminders_and_notices
from games.terms import Changes
from nights.pairing import pair_by_hand
from tests.club import browser, later

pytestmark = pytest.mark.both_databases


def told(player):
    return [notice.kind for notice in player.notices.order_by("pk")]


@pytest.fixture
def ben_wants_mail(club, settings):
    settings.EMAIL_URL, settings.PUBLIC_URL = "smtp://stand-in", "https://rooks.example"
    for player in club.ana, club.ben:
        EmailAddress.objects.create(user=player.user, email=f"{player.name}@example.org", verified=True)
    Player.objects.filter(pk=club.ben.pk).update(wants_mail=True)
    club.ben.refresh_from_db()


def test_people_are_told_of_each_step_but_their_own(club):
    game = club.add(club.ana, club.ben)
    report_result(actor=club.ben, game=game, changes=Changes("0-1"))
    rule_on_game(actor=club.olga, game=game, changes=Changes("0-1"))
    report_result(actor=club.ana, game=game, changes=Changes("void"))
    club.correct(game, result="void")

    assert told(club.ana) == ["dispute", "ruling", "correction"]
    assert told(club.ben) == ["to_confirm", "ruling", "request", "correction"]
    assert (told(club.olga), told(club.cat)) == (["dispute"], [])
    assert "News: 2 unread" in browser(club.ben).get("/").text
    browser(club.ben).get("/notices/")
    assert "News: 0 unread" in browser(club.ben).get("/").text


def test_a_guardian_is_told_for_their_ward(club):
    club.add(club.ana, club.admit(Player.objects.create(name="Ward", guardian=club.cat)))
    assert told(club.cat) == ["to_confirm"]


def test_a_waiting_game_gets_one_mail_and_one_reminder(club, ben_wants_mail):
    game = club.add(club.ana, club.ben)
    club.add(club.cat, club.ana)
    club.play(club.dan, club.ben)
    for hours in 0, 1, 2, 49, 50, 100, 200:
        with later(hours=hours):
            send_reminders_and_notices()

    assert [(each.to, each.subject) for each in mail.outbox] == [
        (["Ben@example.org"], "[Rookery] A game waits for you to confirm it: Ana – Ben"),
        (["Ben@example.org"], "[Rookery] A game still waits for you to confirm it: Ana – Ben"),
    ]
    assert f"https://rooks.example/games/{game.pk}/" in mail.outbox[0].body
    assert told(club.ana) == ["to_confirm", "reminder"]


@pytest.mark.parametrize(
    ("error", "tries", "kept"),
    [
        (TimeoutError(), 1, 3),
        (SMTPRecipientsRefused({"Ben@example.org": (550, b"No such user")}), 3, 0),
        (SMTPRecipientsRefused({"Ben@example.org": (450, b"Greylisted")}), 3, 3),
        (SMTPDataError(554, b"Spam"), 3, 0),
        (SMTPDataError(451, b"Too many at once"), 3, 3),
    ],
)
def test_a_server_that_is_down_is_tried_once_and_only_a_lasting_refusal_drops_a_mail(
    club, ben_wants_mail, error, tries, kept
):
    for reporter in club.ana, club.cat, club.dan:
        club.add(reporter, club.ben)
    with later(hours=1), patch("core.mail.send_mail", side_effect=error) as send_mail:
        send_reminders_and_notices()
    assert (send_mail.call_count, Delivery.objects.count()) == (tries, kept)


def test_a_report_that_follows_one_taken_back_is_announced(club):
    night = club.night(club.ana, club.ben)
    pair_by_hand(actor=club.olga, night=night, first=club.ana, second=club.ben)
    game = night.boards.get().game
    report_result(actor=club.ana, game=game, changes=Changes("1-0"))
    withdraw_report(actor=club.ana, game=game)
    assert not club.ben.notices.filter(is_seen=False).exists()

    report_result(actor=club.ana, game=game, changes=Changes("0-1"))
    assert [each.kind for each in club.ben.notices.filter(is_seen=False)] == ["to_confirm"]


def test_mail_that_cannot_be_sent_is_tried_again(club, ben_wants_mail, settings):
    club.add(club.ana, club.ben)
    working, settings.EMAIL_BACKEND = settings.EMAIL_BACKEND, "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", 1
    with later(hours=1):
        send_reminders_and_notices()
        settings.EMAIL_BACKEND = working
        send_reminders_and_notices()
    assert len(mail.outbox) == 1
