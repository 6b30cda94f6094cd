"""Adding a game, and telling the same game from a rematch."""

from datetime import UTC, date, datetime

import pytest
import time_machine
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import IntegrityError

from games.duplicate_reports import SameGameOrRematchError
from games.models import Game, Statement
from games.reports import report_result
from games.terms import Changes
from tests.club import ago, browser, counted, later
from tests.threads import at_once

pytestmark = pytest.mark.both_databases


def add(club, *players_and_result, **more):
    return club.add(*players_and_result, **{"rematch_of": 0, **more})


def test_both_send_a_draw_at_once_and_one_phone_retries(club):
    def ana():
        return add(club, club.ana, club.ben, "1/2-1/2", key="ana's tap")

    games = at_once(ana, ana, ana, ana, lambda: add(club, club.ben, club.ana, "1/2-1/2", key="ben's tap"))

    assert set(games) == {Game.objects.get(status="confirmed")}
    assert Statement.objects.count() == 2
    assert counted(club.ana) == 1


def test_a_rematch_is_a_second_game(club):
    club.play(club.ana, club.ben)
    with later(minutes=25):
        add(club, club.ana, club.ben)
        add(club, club.ben, club.ana, "0-1")
    assert counted(club.ana) == 2


def test_a_second_tap_soon_after_is_asked_about(club):
    first = club.play(club.ana, club.ben)
    with pytest.raises(SameGameOrRematchError) as question:
        add(club, club.ana, club.ben)
    assert question.value.games == [first]

    assert add(club, club.ana, club.ben, same_as=first.pk) == first
    rematch = add(club, club.ana, club.ben, rematch_of=first.pk)
    with pytest.raises(SameGameOrRematchError):
        add(club, club.ana, club.ben, rematch_of=first.pk)
    assert list(Game.objects.order_by("pk")) == [first, rematch]


def test_the_opponents_report_of_an_hour_ago_is_asked_about_and_keeps_its_time(club):
    game = add(club, club.ana, club.ben, colours_known=True)
    with later(hours=1):
        with pytest.raises(SameGameOrRematchError):
            add(club, club.ben, club.ana, "0-1")
        same = add(club, club.ben, club.ana, "0-1", same_as=game.pk)
    assert (same.status, same.terms.winner, same.played_at) == ("confirmed", club.ana, game.played_at)


def test_two_claims_of_a_win_are_asked_about_and_then_disputed(club):
    add(club, club.ana, club.ben)
    ben, path = browser(club.ben), f"/c/rooks/add/{club.ana.pk}/"
    assert "The same game, or another?" in ben.post(path, {"result": "1-0"}).text

    ben.post(path, {"result": "1-0", "same_as": Game.objects.get().pk})

    assert Game.objects.get().status == "disputed"


def test_an_organizer_entering_a_reported_game_is_asked_too(club):
    game = club.play(club.ana, club.ben)
    with later(hours=2), pytest.raises(SameGameOrRematchError):
        add(club, club.ana, club.ben, by=club.olga)
    assert add(club, club.ana, club.ben, by=club.olga, same_as=game.pk) == game


def test_same_as_must_be_a_game_of_these_two(club):
    other = club.add(club.ana, club.cat)
    with pytest.raises(ValidationError, match="not a game between"):
        add(club, club.ana, club.ben, same_as=other.pk)


def test_impossible_players_are_refused_and_change_nothing(club):
    with pytest.raises(ValidationError, match="two different players"):
        club.add(club.ana, club.ana)
    with pytest.raises(ValidationError, match="Otto is not a member"):
        club.add(club.ana, club.otto)
    with pytest.raises(PermissionDenied):
        club.add(club.ana, club.ben, by=club.cat)
    assert not Game.objects.exists()

    game = club.add(club.ana, club.ben)
    with pytest.raises(PermissionDenied):
        report_result(actor=club.cat, game=game, changes=Changes("1-0"), player=club.ben)
    assert (Game.objects.get().status, game.record.count()) == ("waiting", 1)
    with pytest.raises(IntegrityError):
        Game.objects.update(second=club.ana)


@time_machine.travel(datetime(2026, 6, 10, 8, tzinfo=UTC), tick=False)
@pytest.mark.parametrize(
    ("when", "by_player", "by_organizer"),
    [
        (date(2026, 6, 10), None, None),
        (date(2026, 6, 3), None, None),
        (date(2026, 6, 2), "too_long_ago", None),
        (date(2026, 6, 11), "in_the_future", "in_the_future"),
        (datetime(2026, 6, 10, 9, tzinfo=UTC), "in_the_future", "in_the_future"),
        (datetime(9999, 12, 31, 23, tzinfo=UTC), "in_the_future", "in_the_future"),
        (date(1, 1, 1), "too_long_ago", "too_long_ago"),
    ],
)
def test_how_far_back_a_game_can_be_dated(club, when, by_player, by_organizer):
    def refusal(actor):
        try:
            club.add(club.ana, club.ben, at=when, by=actor)
        except ValidationError as error:
            return error.code

    assert (refusal(club.ana), refusal(club.olga)) == (by_player, by_organizer)


def test_a_bare_date_is_noon_at_the_castle(club):
    assert club.enter(club.ana, club.ben, at=date(2026, 6, 1)).played_at == datetime(
        2026, 6, 1, 11, tzinfo=UTC
    )


def test_an_organizers_own_game_is_only_a_report(club):
    assert club.enter(club.olga, club.ana, at=ago(days=30)).status == "waiting"
