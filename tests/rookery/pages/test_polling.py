"""Live pages: what a poll costs, whom a change wakes, and that nobody misses one."""

import re
import subprocess
import sys

import pytest
from django.conf import settings
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from accounts.models import Player, User
from castles.change_stamps import make_player_subject
from castles.membership import add_player, end_membership
from core.stamps import read_stamps
from games.reports import report_result
from games.terms import Changes
from nights import own_places
from nights.attendance import report_absent_opponent, set_attendance
from nights.models import Board
from nights.night_settings import change_night
from nights.open_and_close import close_night
from nights.pairing import pair_automatically, pair_by_hand, pair_waiting
from nights.room import Room
from nights.wait_reasons import explain_wait
from ratings.worker import apply_pending_changes
from tests.club import api, browser, later
from tests.services import ROOT, environment
from tests.threads import worker_away
from tests.tournaments.steps import Event


class Poller:
    def __init__(self, player, path, client=browser):
        self.client, self.path, self.version = client(player), path, "none"
        assert self.poll() == 200

    def poll(self):
        self.reply = self.client.get(self.path, {"version": self.version})
        self.version = self.reply.get("X-Version", self.version)
        return self.reply.status_code

    def count_queries(self):
        """Poll, and return the status and the number of queries."""
        with CaptureQueriesContext(connection) as queries:
            return self.poll(), len(queries)


@pytest.fixture
def night(evening, club):
    return club.night(club.ana, club.ben)


def fill_room(club, size):
    """Return a night with this many members paired, each with a login."""
    users = User.objects.bulk_create(User(username=f"{size}-{n}") for n in range(size))
    night = club.night(*(club.admit(Player.objects.create(name=each.username, user=each)) for each in users))
    pair_waiting(actor=club.olga, night=night)
    return night


def report(player, game, result="1-0"):
    report_result(actor=player, game=game, changes=Changes(result=result))


def test_a_poll_with_no_news_takes_no_query(club, night, django_assert_num_queries):
    pollers = [
        Poller(club.ana, night.get_absolute_url()),
        Poller(club.ana, "/"),
        Poller(club.ana, reverse("night_boards", args=[night.pk])),
        Poller(club.olga, reverse("desk", args=[night.pk])),
        Poller(club.ana, reverse("api:night", args=[night.pk]), api),
        Poller(club.ana, reverse("api:own_places", args=[night.pk]), api),
    ]
    club.admit(club.cat, club.elsewhere), club.admit(club.dan, club.elsewhere)
    club.play(club.cat, club.dan, castle=club.elsewhere)
    with django_assert_num_queries(0):
        assert {each.poll() for each in pollers} == {204}


def test_the_first_poll_after_loading_a_page_takes_no_query(club, night, django_assert_num_queries):
    phone = browser(club.ana)
    version = phone.get(night.get_absolute_url())["X-Version"]
    with django_assert_num_queries(0):
        assert phone.get(night.get_absolute_url(), {"version": version}).status_code == 204


def test_nobody_is_answered_from_another_persons_version(club, night):
    path = reverse("api:own_places", args=[night.pk])
    version = Poller(club.ana, path, api).version
    assert api().get(path, {"version": version}).status_code == 401
    assert api(club.otto).get(path, {"version": version}).status_code == 404


def test_each_kind_of_news_shows_at_the_next_poll(club, night):
    lobby = Poller(club.ana, night.get_absolute_url())
    for change in (
        lambda: change_night(actor=club.olga, night=night, mode="continuous"),
        lambda: set_attendance(actor=club.olga, night=night, player=club.ben, state="break"),
        lambda: set_attendance(actor=club.olga, night=night, player=club.kid, state="ready"),
        lambda: club.add(club.cat, club.ana),
        lambda: close_night(actor=club.olga, night=night),
    ):
        assert lobby.poll() == 204
        change()
        assert lobby.poll() == 200
    end_membership(actor=club.olga, membership=club.membership(club.ana))
    assert lobby.poll() == 404


@pytest.mark.parametrize(("route", "client"), [("lobby", browser), ("api:own_places", api)])
def test_what_an_opponent_does_shows_at_the_next_poll(club, night, route, client):
    def pair(first, second):
        pair_by_hand(actor=club.olga, night=night, first=first, second=second)

    def move(player, state):
        set_attendance(actor=player, night=night, player=player, state=state)

    def game():
        return night.boards.latest("pk").game

    move(club.cat, "ready"), move(club.dan, "ready")
    lobby = Poller(club.ana, reverse(route, args=[night.pk]), client)
    for change in (
        lambda: pair(club.ana, club.ben),
        lambda: pair(club.ben, club.cat),
        lambda: pair(club.ana, club.dan),
        lambda: move(club.dan, "left"),
        lambda: pair(club.ana, club.cat),
        lambda: report_absent_opponent(actor=club.cat, night=night, player=club.cat, game_id=game().pk),
        lambda: pair(club.ana, club.ben),
        lambda: report(club.ben, game()),
        lambda: move(club.ben, "rematch"),
    ):
        assert lobby.poll() == 204
        change()
        assert lobby.poll() == 200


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
    pair_waiting(actor=club.olga, night=night)
    lobby = Poller(club.ana, night.get_absolute_url())
    Player.objects.filter(pk=club.ben.pk).update(name="Benedict")
    with later(seconds=91):
        assert lobby.poll() == 200


def test_a_change_made_while_a_page_is_drawn_is_not_taken_as_seen(club, night, monkeypatch):
    def read_and_then_pair(*arguments, **options):
        room = Room(*arguments, **options)
        monkeypatch.undo()
        pair_waiting(actor=club.olga, night=night)
        return room

    monkeypatch.setattr(own_places, "Room", read_and_then_pair)
    lobby = Poller(club.ana, night.get_absolute_url())
    assert "Board 1" not in lobby.reply.text
    assert lobby.poll() == 200
    assert "Board 1" in lobby.reply.text


def test_a_change_announced_by_another_process_is_seen(club):
    subject = make_player_subject(club.ana.pk)
    before = read_stamps([subject])
    code = f"from core.stamps import renew_stamps; renew_stamps([{subject!r}])"
    env = environment(settings.DATA_DIR, DJANGO_SETTINGS_MODULE="rookery.settings")
    subprocess.run(
        [sys.executable, "-c", code], env=env | {"ROOKERY_DATA_DIR": settings.DATA_DIR}, cwd=ROOT, check=True
    )
    assert read_stamps([subject])[subject] > before[subject]


@pytest.mark.parametrize(
    ("route", "client"), [("lobby", browser), ("home", browser), ("api:own_places", api)]
)
def test_a_report_costs_the_same_in_a_small_room_and_a_large_one(evening, club, route, client):
    costs = []
    for size in 6, 24:
        night = fill_room(club, size)
        path = reverse(route, args=[] if route == "home" else [night.pk])
        games = [board.game for board in night.boards.all()]
        # The first to finish have no possible opponent, and so watch the whole room until they have one.
        for game in games[1:3]:
            report(game.first, game), report(game.second, game)
        phones = {player: Poller(player, path, client) for game in games for player in game.players}
        reporter = phones[games[0].first].client if client is browser else browser(games[0].first)
        with CaptureQueriesContext(connection) as tap:
            reporter.post(reverse("report", args=[games[0].pk]), {"result": games[0].first_id})
        queries = len(tap)
        polls = {player: phone.count_queries() for player, phone in phones.items()}
        assert {player for player, poll in polls.items() if poll != (204, 0)} == set(games[0].players)
        costs.append((queries, [polls[player] for player in games[0].players]))
        evening.shift(7 * 24 * 3600)
    assert costs[0] == costs[1]
    assert [status for status, _queries in costs[0][1]] == [200, 200]


def test_a_newcomer_at_the_door_wakes_the_desk_and_no_seated_phone(evening, club):
    night = fill_room(club, 4)
    phone = Poller(night.boards.first().game.first, night.get_absolute_url())
    desk = Poller(club.olga, reverse("desk", args=[night.pk]))
    newcomer = add_player(actor=club.olga, castle=club.castle, name="New").player
    set_attendance(actor=club.olga, night=night, player=newcomer, state="ready")
    assert phone.count_queries() == (204, 0)
    assert desk.poll() == 200


def test_the_desk_and_the_tv_take_no_more_queries_in_a_large_room(evening, club):
    counts = []
    for size in 16, 32:
        night = fill_room(club, size)
        for board in night.boards.all()[1:]:
            report(board.game.first, board.game)
        tv = api(club.olga).put(reverse("api:tv_link", args=[club.castle.slug])).json()["url"]
        screens = Poller(club.olga, reverse("desk", args=[night.pk])), Poller(None, tv)
        assert screens[0].reply.text.count('class="reported"') == size // 2 - 1
        report(night.boards.first().game.first, night.boards.first().game)
        counts.append([each.count_queries() for each in screens])
        evening.shift(7 * 24 * 3600)
    assert counts[0] == counts[1]


@pytest.mark.parametrize(("route", "client"), [("night_boards", browser), ("api:night", api)])
def test_after_news_the_rooms_phones_share_one_reading_of_it(club, night, route, client, monkeypatch):
    phones = [Poller(each, reverse(route, args=[night.pk]), client) for each in (club.ana, club.ben)]
    set_attendance(actor=club.olga, night=night, player=club.kid, state="ready")
    readings, read = [], Room.__init__
    monkeypatch.setattr(
        Room,
        "__init__",
        lambda room, night, around=None: read(room, night, around) or readings.append(around),
    )
    for phone in phones:
        assert phone.poll() == 200
        assert "Kid" in phone.reply.text
    assert readings.count(None) == 1


@pytest.mark.parametrize("mode", ["rounds", "continuous"])
def test_a_phones_part_of_the_room_agrees_with_the_whole(evening, club, mode):
    night = fill_room(club, 8)
    change_night(actor=club.olga, night=night, mode=mode)
    one, two, three, _four = (board.game for board in night.boards.all())
    for change in (
        lambda: report(one.first, one),
        lambda: set_attendance(actor=club.olga, night=night, player=one.first, state="rematch"),
        lambda: set_attendance(actor=club.olga, night=night, player=two.second, state="left"),
        lambda: set_attendance(actor=club.olga, night=night, player=club.kid, state="ready"),
        lambda: end_membership(actor=club.olga, membership=club.membership(three.first)),
        lambda: pair_waiting(actor=club.olga, night=night),
    ):
        change()
        whole = Room(night)
        for person in whole.people.values():
            [place] = own_places.list_places(Player.objects.get(pk=person.player.pk), night, {})
            assert place.person == person
            assert place.why_waiting == explain_wait(whole, person)


def test_no_live_page_or_report_reads_a_castles_whole_history(evening, club):
    night = fill_room(club, 4)
    game = night.boards.first().game
    Player.objects.filter(pk=night.boards.last().game.first_id).update(user=None)
    report(night.boards.last().game.second, night.boards.last().game)
    phone, desk = browser(game.first), browser(club.olga)
    with CaptureQueriesContext(connection) as queries:
        phone.post(reverse("report", args=[game.pk]), {"result": game.first_id})
        for client in phone, desk:
            client.get(night.get_absolute_url()), client.get("/")
        desk.get(reverse("desk", args=[night.pk]))
    with connection.cursor() as cursor:
        for sql in [query["sql"] for query in queries if query["sql"].startswith("SELECT")]:
            plan = " ".join(row[3] for row in cursor.execute(f"EXPLAIN QUERY PLAN {sql}"))
            assert not re.search(r"SCAN games_game|games_of_(castle|day) \(castle_id=\?\)", plan), sql


def test_an_open_home_page_gets_a_new_board_first_and_the_rest_at_its_next_poll(evening, club):
    event = Event(club, [club.ana, club.ben], system_name="round_robin")
    home = Poller(club.ana, "/")
    home.client.defaults["HTTP_HX_REQUEST"] = "true"
    event.pair()

    status, first_queries = home.count_queries()
    assert (status, "Board 1" in home.reply.text, "Add a game" in home.reply.text) == (200, True, False)
    assert 'id="home-rest" hx-preserve' in home.reply.text
    status, queries = home.count_queries()
    assert (status, "Board 1" in home.reply.text, "Add a game" in home.reply.text) == (200, True, True)
    assert first_queries < queries / 2
    assert home.count_queries() == (204, 0)
    # The outbox fetches the page to keep every board for offline use.
    assert "Add a game" in browser(club.ana).get("/", {"version": "boards"}).text


@pytest.mark.parametrize("cause", ["its turn", "a report"])
def test_the_home_page_of_a_late_board_gets_its_rest_in_turn_or_with_a_change(evening, club, cause):
    event = Event(club, [club.ana, club.ben], system_name="round_robin")
    home = Poller(club.ana, "/")
    home.client.defaults["HTTP_HX_REQUEST"] = "true"
    event.pair()
    Board.objects.update(number=40)
    assert (home.poll(), "Board 40" in home.reply.text) == (200, True)

    evening.shift(15)
    assert home.count_queries() == (204, 0)
    if cause == "its turn":
        evening.shift(6)
    else:
        report(club.ben, Board.objects.get().game)
    assert (home.poll(), "Add a game" in home.reply.text) == (200, True)
