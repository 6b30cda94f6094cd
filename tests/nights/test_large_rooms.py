"""What keeps a large room quick to pair: few queries, a matching that holds no lock, and a limit."""

from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Player
from castles.invitations import create_invitation
from castles.models import Membership
from nights import attendance, pair_selection, pairing, tasks
from nights.keep_apart import keep_apart
from nights.models import Attendance
from nights.night_settings import change_night
from tests.club import ago, api, browser
from tests.nights.steps import choose, finish, tables, waiting

pytestmark = pytest.mark.both_databases


def fill(night, size):
    players = Player.objects.bulk_create(Player(name=f"Player {n}") for n in range(size))
    Membership.objects.bulk_create(
        Membership(castle=night.castle, player=each, status="admitted", joined_at=ago(days=9))
        for each in players
    )
    Attendance.objects.bulk_create(Attendance(night=night, player=each) for each in players)
    return night


@pytest.mark.parametrize("discipline", ["chess", "go"])
def test_pairing_takes_as_many_queries_for_301_players_as_for_5(club, evening, discipline):
    club.takes_up(discipline)
    counts = []
    # The first night also creates the pool.
    for size in 5, 5, 301:
        night = fill(club.night(with_handicaps=discipline == "go"), size)
        with CaptureQueriesContext(connection) as queries:
            boards = pairing.pair_waiting(actor=club.olga, night=night)
        counts.append(len(queries))
        assert boards == list(night.boards.all())
        assert [board.game.players for board in boards] == [each.game.players for each in night.boards.all()]
        assert [board.number for board in boards] == list(range(1, size // 2 + 1))
        evening.shift(timedelta(weeks=1))
    assert counts[1] == counts[2]


@pytest.mark.parametrize("way", ["desk", "api", "api with a key", "continuously"])
def test_the_matching_runs_once_and_outside_any_transaction(club, evening, monkeypatch, way):
    night = club.night(club.ana, club.ben, mode="continuous" if way == "continuously" else "rounds")
    in_transaction, match = [], pair_selection.match_entrants

    def watched_match(*arguments, **options):
        in_transaction.append(connection.in_atomic_block)
        return match(*arguments, **options)

    monkeypatch.setattr(pair_selection, "match_entrants", watched_match)
    evening.shift(60)
    if way == "desk":
        browser(club.olga).post(f"/nights/{night.pk}/pair/")
    elif way == "continuously":
        tasks.advance_open_nights()
    else:
        headers = {"Idempotency-Key": "one"} if "key" in way else {}
        api(club.olga).post(f"/api/v1/nights/{night.pk}/pair/", headers=headers)
    assert (in_transaction, len(tables(night))) == ([False], 1)


def test_a_continuous_night_with_nothing_to_pair_takes_no_lock(club, evening):
    night = club.night(club.ana, club.ben, mode="continuous")
    pairing.pair_waiting(actor=club.olga, night=night)
    finish(club, night)
    choose(night, "ready", club.ana, club.ben)
    evening.shift(60)
    with CaptureQueriesContext(connection) as queries:
        tasks.advance_open_nights()
    assert {query["sql"].lstrip("(").split()[0] for query in queries} == {"SELECT"}


@pytest.mark.parametrize("change", ["left", "kept apart", "paired by hand", "juniors apart", "repeat cap"])
def test_a_draw_that_no_longer_holds_is_made_again(club, change):
    night = club.night(club.ana, club.ben, club.cat, club.dan)
    draw = pairing.draw_waiting(actor=club.olga, night=night)
    (first, second), (third, _fourth) = draw.pairs
    if change == "left":
        choose(night, "left", first)
    elif change == "kept apart":
        keep_apart(actor=club.olga, castle=club.castle, first=first, second=second)
    elif change == "paired by hand":
        pairing.pair_by_hand(actor=club.olga, night=night, first=first, second=third)
    elif change == "juniors apart":
        club.castle.memberships.filter(player__in=[first, third]).update(is_junior=True)
        change_night(actor=club.olga, night=night, juniors_apart=True)
    else:
        for hours in 3, 2, 1:
            club.play(first, second, at=ago(hours=hours))

    pairing.pair_waiting(actor=club.olga, night=night, draw=draw)

    assert frozenset([first, second]) not in tables(night)
    assert night.boards.count() == len(tables(night)) == (1 if change == "left" else 2)


def test_someone_who_arrives_during_the_draw_is_a_late_arrival(club):
    night = club.night(club.ana, club.ben)
    draw = pairing.draw_waiting(actor=club.olga, night=night)
    choose(night, "ready", club.cat)

    (board,) = pairing.pair_waiting(actor=club.olga, night=night, draw=draw)

    assert ([board.game.players], waiting(night)) == (draw.pairs, {club.cat})
    assert night.attendance.get(player=club.cat).sat_out == 0


def test_a_draw_gives_a_member_no_right_to_pair(club):
    night = club.night(club.ana, club.ben)
    with pytest.raises(PermissionDenied):
        pairing.pair_waiting(
            actor=club.ana, night=night, draw=pairing.draw_waiting(actor=club.olga, night=night)
        )


def test_a_night_of_1000_is_full_until_someone_leaves(club):
    night = fill(club.night(club.ana), 998)
    choose(night, "ready", club.ben)
    with pytest.raises(ValidationError, match="full: at most 1,000"):
        choose(night, "ready", club.cat)
    choose(night, "break", club.ana)
    choose(night, "left", club.ben)
    choose(night, "ready", club.cat)
    with pytest.raises(ValidationError, match="full"):
        choose(night, "ready", club.ben)
    assert len(pairing.pair_waiting(actor=club.olga, night=night)) == 499


def test_every_way_in_says_that_the_night_is_full(club, monkeypatch):
    monkeypatch.setattr(attendance, "MOST_CHECKED_IN", 2)
    night, players = club.night(club.ana, club.ben), Player.objects.count()
    door = create_invitation(actor=club.olga, castle=club.castle).get_absolute_url()
    own = f"/nights/{night.pk}/players/{club.cat.pk}/"

    pages = [
        browser(club.cat).post(own, {"state": "ready"}, follow=True),
        browser(club.olga).post(f"/nights/{night.pk}/check-in/", {"name": "Newt"}),
        browser(club.cat).post(door),
    ]
    reply = api(club.cat).put(f"/api/v1{own}", {"state": "ready"})

    assert all("This night is full" in page.text for page in pages)
    assert (reply.status_code, reply.json()["code"]) == (400, "night_full")
    assert (night.attendance.count(), Player.objects.count()) == (2, players)
