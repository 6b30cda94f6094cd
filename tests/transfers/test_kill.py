"""An import or an undo is all or nothing, whichever of its transactions `kill -9` interrupts."""

import multiprocessing
import os
import signal
from itertools import count

import pytest
from django.apps import apps
from django.db import connection

from accounts.models import Player
from castles.models import Castle
from core import short_writes
from core.staging import Stageable
from games.models import Game, Import
from ratings import worker
from ratings.models import StartingLevel
from tests.club import ago, command
from tests.transfers.import_page import HEADER, Page
from transfers import imports
from transfers.import_undo import queue_undo
from transfers.models import Upload
from transfers.tasks import run_imports

pytestmark = pytest.mark.both_databases

PAIRS = "Ana\tPat", "Pat\tQuin", "Quin\tKid", "Kid\tRae", "Rae\tAna"
SHEET = HEADER + "".join(f"{ago(days=20 + n).date()}\t{pair}\t1-0\n" for n, pair in enumerate(PAIRS))


@pytest.fixture(autouse=True)
def small_transactions(monkeypatch):
    monkeypatch.setattr(short_writes, "LARGEST_CHUNK", 3)
    monkeypatch.setattr(worker, "_MOST_ROWS_AT_ONCE", 3)


def is_killed_at_commit(number, work):
    """Do the work in a process that is killed just before this commit. Return False if it has fewer."""

    def run():
        commits, commit = count(1), connection.commit
        connection.commit = lambda: (
            os.kill(os.getpid(), signal.SIGKILL) if next(commits) == number else commit()
        )
        work()

    # The child must not share a connection with this process.
    connection.close()
    if connection.vendor == "postgresql":
        connection.close_pool()
    child = multiprocessing.get_context("fork").Process(target=run)
    child.start()
    child.join()
    assert child.exitcode in (0, -signal.SIGKILL)
    return child.exitcode != 0


def sweep():
    """Do what the periodic tasks would. It waits, because PostgreSQL takes a moment to free a dead lock."""
    with imports.lock_imports():
        worker.apply_pending_changes(bulk=True, wait=True)


def describe_everything():
    models = [each for each in apps.get_models() if issubclass(each, Stageable)]
    return {
        "rows": {model: model._base_manager.count() for model in (*models, Import, StartingLevel)},
        "ratings": sorted(line.split(",")[:6] for line in command("export_ratings").splitlines()),
    }


def undo(club):
    queue_undo(actor=club.olga, batch=Import.objects.get())
    sweep()


@pytest.fixture
def import_with_levels(club, write):
    club.play(club.ana, club.ben)
    results, levels = (
        write(SHEET),
        write("player,level\nKid,900\nPat,1200\nQuin,1300\nSam,1400\n", "levels.csv"),
    )
    return lambda *options: command("import_results", results, "--levels", levels, *options)


def test_a_killed_import_is_removed_or_finished(club, import_with_levels):
    nothing = describe_everything()
    import_with_levels("--castle", "rooks")
    everything, outcomes = describe_everything(), []
    undo(club)

    for number in count(1):
        if not is_killed_at_commit(number, lambda: import_with_levels("--castle", "rooks")):
            break
        shown = Game.objects.count(), club.castle.memberships.count()
        assert shown in [(1, 6), (6, 10)]
        command("verify_ratings")
        sweep()
        outcomes.append(shown == (6, 10))
        assert describe_everything() == (everything if outcomes[-1] else nothing)
        command("verify_ratings")
        if outcomes[-1]:
            undo(club)

    assert outcomes == sorted(outcomes)
    assert min(outcomes.count(False), outcomes.count(True)) >= 3


def test_the_next_import_takes_over_from_a_killed_one_that_was_founding_a_castle(club, import_with_levels):
    assert is_killed_at_commit(12, lambda: import_with_levels("--castle", "new", "--create"))
    assert (Castle.objects.count(), Game.objects.count()) == (2, 1)
    assert Game._base_manager.count() > 1

    import_with_levels("--castle", "new", "--create")

    assert (Castle.objects.get(slug="new").games.count(), Castle._base_manager.count()) == (5, 3)
    assert Player._base_manager.filter(name="Pat").count() == 1


def test_a_killed_undo_is_finished(club, import_with_levels):
    nothing = describe_everything()
    for number in count(1):
        import_with_levels("--castle", "rooks")
        queue_undo(actor=club.olga, batch=Import.objects.get())
        if not is_killed_at_commit(number, sweep):
            break
        assert Game.objects.count() == (6 if number == 1 else 1)
        command("verify_ratings")
        sweep()
        assert describe_everything() == nothing
        command("verify_ratings")

    assert number > 10


def test_a_killed_import_from_the_page_starts_again(club):
    page = Page(club, SHEET)
    page.post(page.filled_in(**{"import": ""}))
    assert is_killed_at_commit(8, run_imports)
    assert (Game.objects.count(), Game._base_manager.count()) == (0, 3)

    sweep()
    run_imports()

    assert (Game._base_manager.count(), Upload._base_manager.count()) == (5, 0)
    assert "Imported: 5 games, 3 new players." in page.text
