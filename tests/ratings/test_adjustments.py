"""A recalculation line gives the difference between two numbers that the player was shown."""

import random
from contextlib import nullcontext
from datetime import UTC, date, datetime

import pytest
import time_machine

from accounts.models import Player
from castles.castle_settings import change_castle
from castles.host import make_host
from games.reports import report_result
from games.rulings import rule_on_game
from games.suspension import set_suspended
from games.tasks import run_queued_rebuilds
from games.terms import Changes
from ratings import worker
from ratings.visibility import get_chart_points, get_rating_effects, get_shown_ratings
from tests.club import ago, api, browser, command
from tests.ratings.pages import links_of, words
from tests.ratings.test_replay_property import Evenings, GoEvenings
from tests.threads import worker_away

pytestmark = pytest.mark.both_databases


def number(player, discipline="chess"):
    return get_shown_ratings(player, discipline, [player])[player.pk].number


def lines_of(player):
    return api(player).get(f"/api/v1/players/{player.pk}/adjustments/?all=true").data["results"]


def summary(player):
    return [(line["cause"], line["change"]) for line in lines_of(player)]


@pytest.mark.parametrize("games", [3, 4, 5, 6, 9])
@pytest.mark.parametrize("days_ago", [30, 2.5])
def test_a_late_ruling_gives_the_move_that_the_player_saw(club, games, days_ago):
    disputed = club.add(club.ana, club.kid, "1-0", ago(days=1))
    club.season(club.ana, games, "0-1")
    before = number(club.ana)

    rule_on_game(
        actor=club.olga, game=disputed, changes=Changes("1-0", played_at=ago(days=days_ago)), reason="Seen."
    )

    assert summary(club.ana) == ([("entered", number(club.ana) - before)] if games >= 5 else [])
    assert all(change > 0 for _cause, change in summary(club.ana))


def test_a_late_game_at_the_same_moment_as_the_last_is_still_the_cause(club):
    club.season(club.ana, 5)
    at = ago(hours=1)
    late = club.add(club.ana, club.ben, "0-1", at)
    club.play(club.ana, club.cat, "1-0", at)
    before = number(club.ana)
    club.agree(club.ben, late)
    club.play(club.ana, club.dan, "1-0", at)
    assert [(line["cause"], line["game"]) for line in lines_of(club.ana)] == [("entered", late.pk)]
    assert (
        lines_of(club.ana)[0]["change"] == get_chart_points(club.ana, "chess", club.ana)[-2].rating - before
    )


def test_a_fifth_game_that_replaces_a_voided_one_in_the_same_batch_is_part_of_the_line(club):
    games = club.season(club.ana, 5)
    before = number(club.ana)
    with worker_away():
        club.correct(games[0], result="void")
        club.play(club.ana, club.ben, "0-1")
    worker.apply_pending_changes(bulk=False)
    assert summary(club.ana) == [("several", number(club.ana) - before)]


def test_a_void_is_called_one_and_a_number_that_goes_with_it_is_explained(club):
    games = club.season(club.ana, 6)
    before = number(club.ana)
    club.correct(games[0], result="void")
    moved = number(club.ana) - before
    assert summary(club.ana) == [("voided", moved)]

    for player in games[1].players:
        report_result(actor=player, game=games[1], changes=Changes("void"))

    assert summary(club.ana) == [("voided", None)]
    page = browser(club.ana).get(club.ana.get_absolute_url())
    assert "was voided. That left fewer than five counted games" in words(page)
    assert ("corrected" in page.text, 'class="change' in page.text) == (False, False)
    assert "fewer than five" not in browser(club.ben).get(club.ana.get_absolute_url()).text

    club.correct(games[2], result="void")
    assert summary(club.ana) == [("voided", None)]
    club.play(club.ana, club.ben)
    club.play(club.ana, club.cat)
    assert summary(club.ana) == [("voided", None), ("voided", moved)]


def test_a_rebuild_that_takes_the_number_away_says_so(club):
    club.season(club.ana, 5)
    make_host(club.otto.user)
    set_suspended(actor=club.otto, castle=club.castle, suspended=True)
    run_queued_rebuilds()
    assert summary(club.ana) == [("suspension", None)]


def test_a_line_is_dated_by_the_castles_day(club):
    change_castle(actor=club.olga, castle=club.castle, time_zone="America/Los_Angeles")
    with time_machine.travel(datetime(2026, 6, 10, 3, tzinfo=UTC)):
        games = club.season(club.ana, 6, opponents=[club.ben])
        club.correct(games[0], result="0-1")
        club.enter(club.ben, club.kid, "0-1", ago(days=30))
    assert [(line["cause"], line["day"]) for line in lines_of(club.ana)] == [
        (cause, str(date(2026, 6, 9))) for cause in ("knock_on", "corrected")
    ]
    page = words(browser(club.ana).get(club.ana.get_absolute_url()))
    assert page.count("Tue 9 Jun 2026 · Recalculation") == 2


@pytest.mark.parametrize("fate", ["deleted", "closed to them"])
def test_a_line_links_only_to_a_game_that_can_be_opened(club, fate):
    game = club.season(club.ana, 7)[0]
    path = game.get_absolute_url()
    club.correct(game, first=club.kid, result=club.kid)
    assert path in links_of(browser(club.ana).get(club.ana.get_absolute_url()))

    if fate == "deleted":
        game.delete()
    else:
        club.castle.memberships.filter(player=club.ana).update(status="left")

    assert path not in links_of(browser(club.ana).get(club.ana.get_absolute_url()))
    assert [line["game"] for line in lines_of(club.ana)] == [None]


def test_a_player_who_is_gone_gets_no_line_and_a_merged_one_is_not_exported(club):
    games = club.season(club.kid, 6, opponents=[club.ben])
    Player.objects.filter(pk=club.kid.pk).update(gone="merged")
    Player.objects.filter(pk=club.ben.pk).update(gone="erased", name="Former player")
    club.correct(games[0], result="void")
    assert not club.kid.adjustments.exists()
    assert [row.split(",")[0] for row in command("export_ratings").splitlines()] == [
        "player",
        "Former player",
    ]


@pytest.mark.parametrize("kind", [Evenings, GoEvenings])
@pytest.mark.parametrize("seed", range(2))
def test_every_move_is_a_line_from_the_last_number_shown_and_then_the_newest_games(club, kind, seed):
    dice, discipline, checked = random.Random(seed), kind.discipline, 0
    evenings = kind(club, dice)
    evenings.hours = 140
    for _round in range(60):
        before = {player: number(player, discipline) for player in evenings.people}
        old_games = {game[1] for game in evenings.games()}
        read = {player: player.adjustments.count() for player in evenings.people}
        steps = dice.choice([1, 1, 4])
        with worker_away(discipline) if steps > 1 else nullcontext():
            for _step in range(steps):
                evenings.step()
        worker.apply_pending_changes(bulk=True)

        for player, was in before.items():
            lines = list(player.adjustments.order_by("pk").values_list("change", flat=True))[read[player] :]
            now = number(player, discipline)
            if was is None or now is None:
                assert lines == ([] if was is None else [None])
                continue
            new_games = [game[1] for game in sorted(evenings.games()) if game[1] not in old_games]
            rated = get_rating_effects(player, new_games)
            effects = [rated[each].effects.get(player.pk) for each in new_games]
            changes = [each.change for each in effects if each and each.change is not None]
            reached = was + sum(lines)
            assert len(lines) <= 1
            assert reached in [point.rating for point in get_chart_points(player, discipline, player)]
            assert now - reached in [sum(changes[first:]) for first in range(len(changes) + 1)]
            checked += len(lines)
    assert checked > 5
