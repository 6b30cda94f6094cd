"""The reminder of tomorrow's round."""

from datetime import date

import pytest

from accounts.models import Player
from castles.models import Notice
from tests.club import browser
from tests.push.steps import WEDNESDAY, remind
from tests.tournaments.steps import Event
from tournaments.entries import set_absence
from tournaments.systems.outcomes import Outcome
from tournaments.tasks import send_round_reminders

pytestmark = [pytest.mark.both_databases, pytest.mark.usefixtures("evening")]

TOMORROW = "A tournament's round is tomorrow"


@pytest.mark.parametrize("is_published", [False, True])
def test_tomorrows_round_is_announced_once_to_those_who_play_it(club, device, is_published):
    ward = club.admit(Player.objects.create(name="Ward", guardian=club.olga))
    ana, ben, cat, olga = map(device, (club.ana, club.ben, club.cat, club.olga))
    event = Event(club, [club.ana, club.ben, club.cat, ward], days=[WEDNESDAY] * 3)
    event.withdraw(club.ben)
    for round_ in event.section.rounds.all():
        entrant = event.entrant(club.cat)
        set_absence(actor=club.cat, entrant=entrant, round_=round_, absence=Outcome.REQUESTED_BYE)
    if is_published:
        event.pair()
    Notice.objects.update(is_seen=True)
    remind()
    remind()

    assert (ana.titles, ben.titles, cat.titles) == ([TOMORROW], [], [])
    assert ana.messages[0]["path"] == event.section.get_absolute_url()
    board = "Board 1 · Against Ana · " if is_published else ""
    assert [each["body"] for each in olga.messages] == [f"Ward · Club Championship · Round 1 · {board}Rooks"]
    # It is 19:00, and the message must not arrive after midnight.
    assert 4 * 3600 < int(ana.requests[0]["TTL"]) <= 5 * 3600
    assert f'href="{event.section.get_absolute_url()}"' in browser(club.ana).get("/notices/").text


def test_a_reminder_waits_for_the_castles_evening_and_follows_a_moved_date(club, device, evening):
    club.castle.time_zone = "America/Los_Angeles"
    club.castle.save()
    ana, event = device(club.ana), Event(club, [club.ana, club.ben], days=[WEDNESDAY])
    remind()
    assert not club.ana.notices.exists()

    evening.shift(7 * 3600)
    send_round_reminders()
    assert club.ana.notices.count() == 1
    event.section.rounds.filter(number=1).update(day=date(2026, 6, 11))
    remind()
    assert ana.requests == []

    evening.shift(24 * 3600)
    remind()
    assert ana.titles == [TOMORROW]
