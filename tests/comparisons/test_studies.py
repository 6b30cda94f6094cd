"""When studies run, what they hold in memory, and whose numbers they store."""

import tracemalloc
from contextlib import suppress
from types import SimpleNamespace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from accounts.models import Player
from castles.host import make_host
from comparisons import calibration, federation_numbers, game_spool, studies
from comparisons.models import FederationNumber, Study
from comparisons.tasks import run_studies
from core.short_writes import ChunkWriter
from people.erasure import erase_player
from people.merges import propose_merge, undo_merge
from ratings.engine import systems
from ratings.engine.constants import Constants
from ratings.engine.rules import LONGEST_PAUSE_IN_AN_EVENT, Played
from ratings.engine.timestamps import DAY
from tests.club import browser

pytestmark = pytest.mark.both_databases


def open_numbers(player):
    return browser(player).get(f"/players/{player.pk}/numbers/")


def study_numbers():
    studies.queue_study(studies.get_study(Study.Kind.NUMBERS, "chess"))
    run_studies()
    return set(FederationNumber.objects.values_list("player_id", flat=True))


@pytest.fixture
def runs(monkeypatch):
    """Each run of the numbers or a calibration is noted here, and counts as `seconds` of CPU time."""
    runs = SimpleNamespace(count=0, seconds=6)
    monkeypatch.setattr(studies, "time", SimpleNamespace(thread_time=lambda: runs.count * runs.seconds))

    def count_runs(module, name):
        def run(study, runner=getattr(module, name)):  # noqa: B008
            runs.count += 1
            return runner(study)

        monkeypatch.setattr(module, name, run)

    count_runs(federation_numbers, "compute_federation_numbers")
    count_runs(calibration, "run_trial")
    return runs


def test_one_run_serves_every_member(club, runs):
    club.season(club.ana, 5, opponents=[club.ben])
    for player in club.ana, club.ben:
        open_numbers(player)
        run_studies()
    assert (runs.count, "FIDE" in open_numbers(club.ana).text, "FIDE" in open_numbers(club.ben).text) == (
        1,
        True,
        True,
    )


@pytest.mark.parametrize(("seconds", "minutes"), [(6, 2), (60, 20)])
def test_a_study_rests_for_20_times_its_run_and_its_last_result_is_shown(
    evening, club, runs, seconds, minutes
):
    runs.seconds = seconds
    club.season(club.ana, 5)
    study_numbers()
    before = open_numbers(club.ana).context["numbers"]
    for opponent in club.ben, club.cat, club.dan:
        club.enter(club.ana, opponent, "0-1")
        page = open_numbers(club.ana)
        run_studies()
    assert (runs.count, page.context["numbers"], "hx-get" in page.text) == (1, before, False)
    assert "rated by 9 Jun 2026, 18:00 UTC" in page.text
    assert f"Look again in {minutes} minutes" in page.text

    evening.shift(minutes * 60 - 30)
    run_studies()
    assert runs.count == 1
    evening.shift(30)
    run_studies()

    page = open_numbers(club.ana)
    assert (runs.count, page.context["numbers"] != before, "newer games" in page.text) == (2, True, False)
    assert f"rated by 9 Jun 2026, 18:{minutes:02} UTC" in page.text


def test_the_hosts_trial_does_not_wait_for_a_rest(club, runs):
    make_host(club.olga.user)
    for _trial in range(2):
        calibration.queue_trial(actor=club.olga, discipline="chess")
        run_studies()
    assert runs.count == 2


def test_a_study_that_keeps_killing_its_process_is_given_up_for_a_while(evening, club, monkeypatch, caplog):
    def die(study):
        raise SystemExit

    club.season(club.ana, 5)
    study_numbers()
    club.enter(club.ana, club.kid)
    with monkeypatch.context() as patch:
        patch.setattr(federation_numbers, "compute_federation_numbers", die)
        deaths = 0
        for _start in range(6):
            open_numbers(club.ana)
            deaths += 1
            with suppress(SystemExit):
                run_studies()
                deaths -= 1
    page = open_numbers(club.ana).text
    assert (deaths, "could not be worked out" in page, "FIDE" in page) == (3, True, True)
    assert "interrupted 3 times" in caplog.text

    evening.shift(1800)
    run_studies()
    assert "could not be worked out" not in open_numbers(club.ana).text


def test_a_number_from_under_five_games_is_never_shown_even_after_the_fifth(club, runs):
    club.season(club.ana, 1)
    study_numbers()
    club.season(club.ana, 4, opponents=[club.cat, club.dan])
    page = open_numbers(club.ana)
    assert (page.context["numbers"], "There are newer games" in page.text) == ([], True)


def test_an_erasure_deletes_the_numbers_and_no_run_brings_them_back(club):
    club.season(club.ana, 5, opponents=[club.ben])
    assert study_numbers() == {club.ana.pk, club.ben.pk}
    erase_player(actor=club.ana, player=club.ana)
    assert not FederationNumber.objects.filter(player_id=club.ana.pk).exists()
    assert study_numbers() == {club.ben.pk}


def test_someone_who_is_erased_during_a_run_gets_no_numbers(club, monkeypatch):
    club.season(club.ana, 5, opponents=[club.ben])
    make_system = systems.make_system

    def erase_first(*arguments):
        if not Player.objects.get(pk=club.ana.pk).gone:
            erase_player(actor=club.ana, player=club.ana)
        return make_system(*arguments)

    monkeypatch.setattr(systems, "make_system", erase_first)
    assert study_numbers() == {club.ben.pk}


def test_the_numbers_follow_a_merge_and_its_undoing(club):
    kept, duplicate, opponent = club.crowd(3)
    club.season(duplicate, 5, opponents=[opponent])
    assert study_numbers() == {duplicate.pk, opponent.pk}
    merge = propose_merge(actor=club.olga, castle=club.castle, kept=kept, duplicate=duplicate)
    assert study_numbers() == {kept.pk, opponent.pk}
    undo_merge(actor=club.olga, castle=club.castle, merge_id=merge.pk)
    assert study_numbers() == {duplicate.pk, opponent.pk}


def test_numbers_are_computed_outside_any_transaction_and_stored_in_several(club, monkeypatch):
    club.season(club.ana, 10, opponents=[club.ben, club.cat])
    in_transaction, make_system = set(), systems.make_system

    def note_transaction(*arguments):
        in_transaction.add(connection.in_atomic_block)
        return make_system(*arguments)

    monkeypatch.setattr(systems, "make_system", note_transaction)
    monkeypatch.setattr(ChunkWriter, "split", lambda writer, items: ([each] for each in items))
    studies.get_study(Study.Kind.NUMBERS, "chess")
    with CaptureQueriesContext(connection) as queries:
        assert len(study_numbers()) == 3
    assert (in_transaction, [each["sql"] for each in queries].count("COMMIT")) == ({False}, 3)


def make_games(count):
    return (Played(n * DAY // 20, n, n % 10, 10 + n % 7, n % 3 / 2, event=str(n // 20)) for n in range(count))


def test_a_spool_reads_like_a_list(monkeypatch):
    monkeypatch.setattr(game_spool, "_GAMES_IN_A_CHUNK", 4)
    games = list(make_games(10))
    with game_spool.spool_games(games) as spool:
        assert (len(spool), list(zip(spool, spool, strict=True))) == (10, [(each, each) for each in games])
        assert (spool[0], spool[4], spool[-1], spool[3:9]) == (games[0], games[4], games[-1], games[3:9])
        with pytest.raises(IndexError):
            spool[10]


@pytest.mark.parametrize("name", ["fide", "uschess"])
def test_memory_does_not_grow_with_the_number_of_games(name):
    def measure_peak(count):
        system = systems.make_system(name, Constants(), {})
        tracemalloc.start()
        try:
            with game_spool.spool_games(make_games(count)) as games:
                system.run(games)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert measure_peak(45_000) < 1.2 * measure_peak(15_000)


@given(st.lists(st.tuples(st.sampled_from([0, 1, 30, 59, 60, 61]), st.sampled_from("abc")), max_size=30))
def test_a_period_ends_at_the_game_that_none_of_it_follows_within_the_longest_pause(steps):
    games, at = [], 0
    for number, (days, event) in enumerate(steps):
        games.append(Played(at := at + days * DAY, number, 1, 2, 1, event=event))
    system, ends = systems.make_system("ingo", Constants(), {}), []
    system.learn = lambda period: ends.append(period[-1])

    system.run(iter(games))

    def is_followed(game):
        return any(
            other > game and other.event == game.event and other.at - game.at <= LONGEST_PAUSE_IN_AN_EVENT
            for other in games
        )

    assert ends == [game for game in games if not is_followed(game)]
