import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Player
from castles.membership import end_membership
from nights.attendance import set_attendance
from nights.night_settings import change_night
from nights.open_and_close import close_night
from nights.pairing import pair_automatically
from ratings.worker import apply_pending_changes
from tests.club import browser, later
from tests.threads import worker_away


class Poller:
    def __init__(self, player, path):
        self.client, self.path, self.version = browser(player), path, "none"
        assert self.poll() == 200

    def poll(self):
        reply = self.client.get(self.path, {"version": self.version})
        self.version = reply.get("X-Version", self.version)
        return reply.status_code


@pytest.fixture
def night(evening, club):
    return club.night(club.ana, club.ben)


def test_a_poll_with_no_news_takes_no_query(club, night, django_assert_num_queries):
    lobby, home = Poller(club.ana, night.get_absolute_url()), Poller(club.ana, "/")
    club.admit(club.cat, club.elsewhere), club.admit(club.dan, club.elsewhere)
    club.play(club.cat, club.dan, castle=club.elsewhere)
    with django_assert_num_queries(0):
        assert (lobby.poll(), home.poll()) == (204, 204)


def test_each_kind_of_news_shows_at_the_next_poll(club, night):
    lobby = Poller(club.ana, night.get_absolute_url())
    for change in (
        lambda: change_night(actor=club.olga, night=night, mode="continuous"),
        lambda: set_attendance(actor=club.olga, night=night, player=club.kid, state="break"),
        lambda: club.add(club.cat, club.ana),
        lambda: close_night(actor=club.olga, night=night),
    ):
        assert lobby.poll() == 204
        change()
        assert lobby.poll() == 200
    end_membership(actor=club.olga, membership=club.membership(club.ana))
    assert lobby.poll() == 404


def test_a_pairing_and_a_rating_made_by_a_task_show_too(evening, club, night):
    change_night(actor=club.olga, night=night, mode="continuous")
    with worker_away():
        club.play(club.ana, club.cat)
    evening.shift(600)
    home = Poller(club.ana, "/")
    apply_pending_changes(bulk=True)
    assert home.poll() == 200
    pair_automatically(night)
    assert home.poll() == 200


def test_what_nobody_announced_shows_a_little_later(club, night):
    lobby = Poller(club.ana, night.get_absolute_url())
    Player.objects.filter(pk=club.ben.pk).update(name="Benedict")
    with later(seconds=91):
        assert lobby.poll() == 200


def test_after_news_the_rooms_phones_share_one_reading_of_it(club, night):
    phones = [Poller(each, night.get_absolute_url()) for each in (club.ana, club.ben)]
    set_attendance(actor=club.olga, night=night, player=club.kid, state="break")
    read_the_room = []
    for phone in phones:
        with CaptureQueriesContext(connection) as queries:
            assert phone.poll() == 200
        read_the_room.append(any("nights_attendance" in query["sql"] for query in queries))
    assert read_the_room == [True, False]
