"""An import that is staged is seen by nobody, and copes with what happens at its Castle meanwhile."""

import json
import shutil
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.db import OperationalError, connection
from django.urls import resolve

from accounts.models import Player
from castles.access_links import issue_link
from castles.closing import set_closed
from castles.founding import found_castle
from castles.host import make_host
from castles.membership import add_player, end_membership, set_role
from castles.models import Castle
from core import short_writes
from core.bulk import PreparedRows
from core.staging import Stageable
from games.acceptance import accept_games
from games.models import Game, Import
from games.reports import report_result
from games.terms import Changes
from nights.pairing import pair_waiting
from people.castle_deletion import delete_castle
from people.erasure import erase_player
from people.link_redemption import redeem_link
from people.merges import propose_merge
from people.personal_data import export_personal_data
from ratings.starting_levels import choose_level
from ratings.worker import apply_pending_changes
from tests.club import ago, api, browser, command, counted, later, person
from tests.processes import run
from tests.product.crawler import crawl
from tests.services import environment
from tests.threads import at_once, in_thread
from tests.transfers.import_page import HEADER, Page, undo_last
from transfers import import_undo, staging, unused_players, uploads
from transfers.models import Upload, UploadPart
from transfers.tasks import run_imports

pytestmark = pytest.mark.both_databases

SHEET = HEADER + "2026-03-03\tPat\tQuin\t1-0\n" * 2


@pytest.fixture
def before_publishing(monkeypatch):
    """Return a function that has some work done, by another connection, when the next import is staged."""
    real = staging.publish_draft

    def arrange(work):
        def work_and_publish(*arguments):
            monkeypatch.setattr(staging, "publish_draft", real)
            outcome.append(in_thread(work))
            outcome[0].exception(timeout=120)
            real(*arguments)

        outcome = []
        monkeypatch.setattr(staging, "publish_draft", work_and_publish)
        return lambda: outcome[0].result()

    return arrange


def count_stored_rows():
    models = [each for each in apps.get_models() if issubclass(each, Stageable)]
    return {model: model._base_manager.count() for model in (*models, Import)}


def describe_what_is_shown(club):
    """Return what the API, the personal downloads, the default managers and the commands say."""
    paths = ["me/", "castles/", "castles/rooks/members/", "me/to-accept/", "games/", "me/notices/"]
    paths += [f"players/{club.ana.pk}/{each}" for each in ("", "history/", "head-to-head/")]
    return {
        "api": [
            api(viewer).get(f"/api/v1/{path}").data for viewer in (club.olga, club.ana) for path in paths
        ],
        # Each call of `api` makes a token.
        "own": [
            export_personal_data(actor=each, player=each) | {"api_tokens": []}
            for each in (club.olga, club.ana)
        ],
        "rows": {each: each.objects.count() for each in (*staging.STAGED_MODELS, Castle, Import)},
        "commands": [command(name) for name in ("verify_ratings", "rebuild_ratings", "export_ratings")],
    }


def list_pages_with_the_canary(*viewers):
    """The crawler looks for 2873, which the tests put in the names of players, events and Castles."""
    return [page for viewer in viewers for page in crawl(viewer, pages_a_route=2)[1]]


def test_a_discard_knows_every_model_that_can_be_staged():
    stageable = {each for each in apps.get_models() if issubclass(each, Stageable)}
    assert stageable == {*staging.STAGED_MODELS, Castle}


def test_nothing_of_a_staged_import_is_shown_rated_or_verified(club, write, before_publishing):
    live = club.play(club.ana, club.ben, at=ago(days=1))
    rows = [
        f"{ago(days=9).date()},{pair},1-0,Cup 2873,chess" for pair in ("Ana,Zed 2873", "Ana,Ben", "Olga,Ana")
    ]
    rows += [f"{live.day},Ana,Ben,1-0,,chess", f"{live.day},Ana,Cat,1-0,,go"]
    results = write("\n".join(["played_at,first,second,result,event,game", *rows]))
    levels = write("player,level,game\nKid,900,chess\nNewt 2873,1200,chess\n", "levels.csv")
    before = describe_what_is_shown(club)

    def look():
        apply_pending_changes(bulk=True)
        assert describe_what_is_shown(club) == before
        assert list_pages_with_the_canary(club.olga, club.ana) == []
        assert "discipline=go" not in browser(club.ana).get(club.ana.get_absolute_url()).text
        assert (live.record.count(), accept_games(actor=club.ana), club.kid.levels.count()) == (2, 0, 0)

    check = before_publishing(look)
    options = "--castle", "rooks", "--organizer", "olga", "--lookalikes", "skip", "--levels", levels
    command("import_results", results, *options)

    check()
    assert (live.record.count(), accept_games(actor=club.ana), club.kid.levels.count()) == (3, 1, 1)
    assert "discipline=go" in browser(club.ana).get(club.ana.get_absolute_url()).text
    assert list_pages_with_the_canary(club.ana)


def test_a_castle_that_an_import_founds_appears_only_with_its_games(club, write, before_publishing):
    make_host(club.olga.user)

    def look():
        assert list_pages_with_the_canary(club.olga) == []
        assert found_castle(actor=club.otto, name="Club 2873").slug == "club-2873-2"

    check = before_publishing(look)
    command(
        "import_results", write(HEADER + "2026-03-03\tOlga\tPat\t1-0\n"), "--castle", "club-2873", "--create"
    )

    check()
    assert Castle.objects.get(slug="club-2873").games.get().first == club.olga


def test_create_founds_the_castle_even_if_there_is_nothing_to_add(club, write):
    command("import_results", "--levels", write("player,level\n"), "--castle", "new", "--create")
    assert Castle.objects.get(slug="new").imports.count() == 0


def test_an_undo_hides_all_its_games_before_it_deletes_any(club, monkeypatch):
    rows = "".join(f"{ago(days=9).date()}\t{pair}\t1-0\tCup 2873\n" for pair in ("Ana\tBen", "Olga\tAna"))
    Page(club, HEADER.replace("\n", "\tEvent\n") + rows).commit()
    game, hide_games, looks = Game.objects.earliest("pk"), import_undo._hide_games, []
    end_membership(actor=club.ben, membership=club.membership(club.ben))
    club.correct(game, played_at=ago(days=900))

    def look():
        assert (Game.objects.count(), Game.with_undoing.count(), accept_games(actor=club.ana)) == (0, 2, 0)
        assert [crawl(viewer, pages_a_route=2)[:2] for viewer in (club.olga, club.ana)] == [([], [])] * 2
        assert "Rows rewritten: 0" in command("rebuild_ratings")
        with pytest.raises(ValidationError, match="has just been deleted"):
            club.correct(game, result="0-1")
        with pytest.raises(ValidationError, match="being imported or removed"):
            erase_player(actor=club.ana, player=club.ana)

    def hide_and_look(batch):
        hide_games(batch)
        looks.append(in_thread(look).result())

    monkeypatch.setattr(import_undo, "_hide_games", hide_and_look)
    undo_last(club)

    assert (len(looks), Game.with_undoing.count(), counted(club.ana)) == (1, 0, 0)
    command("verify_ratings")


def test_a_club_night_goes_on_while_an_import_is_staged(club, evening, before_publishing):
    def hold_a_night():
        newcomer = add_player(actor=club.olga, castle=club.castle, name="Newt").player
        (board,) = pair_waiting(actor=club.olga, night=club.night(club.ana, club.ben))
        for player in club.ana, club.ben:
            report_result(actor=player, game=board.game, changes=Changes("1-0"))
        end_membership(actor=club.olga, membership=club.membership(club.dan))
        club.enter(newcomer, club.cat)
        assert counted(club.ana) == 1

    check = before_publishing(hold_a_night)
    Page(club, HEADER + "2026-03-03\tAna\tBen\t1-0\n2026-03-03\tDan\tPat\t1-0\n").commit()

    check()
    assert (Game.objects.count(), counted(club.ana), counted(club.dan)) == (4, 2, 1)
    command("verify_ratings")


def test_a_game_reported_live_while_the_file_is_staged_is_asked_about(club, before_publishing):
    page = Page(club, f"{SHEET}{club.castle.day_of(ago(days=1))}\tBen\tAna\t0-1\n")
    before_publishing(lambda: club.add(club.ana, club.ben, at=ago(days=1)))

    assert "changed after the last preview" in page.commit().text
    assert (page.counts, Game._base_manager.count()) == ([3, 2, 1, 0], 1)


def test_a_member_added_while_the_file_is_staged_is_not_doubled(club, write, before_publishing):
    before_publishing(lambda: add_player(actor=club.olga, castle=club.castle, name="PAT"))
    with pytest.raises(CommandError, match="PAT became a member meanwhile"):
        command("import_results", write(SHEET), "--castle", "rooks")

    command("import_results", write(SHEET), "--castle", "rooks")

    pat = Player._base_manager.get(search_name="pat")
    assert (counted(pat), pat.has_namesake) == (2, False)


def test_a_level_chosen_while_the_file_is_staged_stays(club, before_publishing):
    before_publishing(
        lambda: choose_level(actor=club.olga, player=club.kid, discipline="chess", level="1100")
    )
    Page(club, "Name\tRating\nKid\t900\n").commit()
    assert club.kid.levels.get().rating == 1100
    undo_last(club)
    assert club.kid.levels.get().rating == 1100


@pytest.mark.parametrize("change", ["merge", "claim", "erase", "delete"])
def test_what_rewrites_players_is_refused_while_an_import_is_staged(club, before_publishing, change):
    secret = resolve(issue_link(actor=club.olga, player=club.kid, kind="claim")[1]).kwargs["secret"]
    changes = {
        "merge": lambda: propose_merge(
            actor=club.olga, castle=club.castle, kept=club.ana, duplicate=club.kid
        ),
        "claim": lambda: redeem_link(secret=secret, user=person("Kim").user),
        "erase": lambda: erase_player(actor=club.olga, player=club.kid),
        "delete": lambda: delete_castle(actor=club.olga, castle=club.castle),
    }
    check = before_publishing(changes[change])
    Page(club, HEADER + "2026-03-03\tKid\tPat\t1-0\n").commit()

    with pytest.raises(ValidationError, match="being imported or removed"):
        check()
    assert counted(club.kid) == 1


@pytest.mark.parametrize(
    ("change", "said"), [("close", "Rooks is closed"), ("demote", "Only an organizer"), ("discard", None)]
)
def test_an_import_that_is_no_longer_wanted_or_allowed_leaves_nothing(club, before_publishing, change, said):
    set_role(actor=club.olga, membership=club.membership(club.ana), role="organizer")
    page, before = Page(club, SHEET), count_stored_rows()
    changes = {
        "close": lambda: set_closed(actor=club.ana, castle=club.castle, closed=True),
        "demote": lambda: set_role(actor=club.ana, membership=club.membership(club.olga), role="member"),
        "discard": lambda: uploads.discard_upload(actor=club.ana, upload=Upload.objects.get()),
    }
    check = before_publishing(changes[change])
    page.commit()

    check()
    assert count_stored_rows() == before
    assert said in page.preview["error"] if said else not UploadPart.objects.exists()


def test_the_same_file_imported_twice_at_once_adds_its_games_once(club, write):
    path = write(SHEET)
    outputs = at_once(*[lambda: command("import_results", path, "--castle", "new", "--create", "--json")] * 2)
    assert sorted(json.loads(each)["games"] for each in outputs) == [0, 2]
    assert (Game.objects.count(), Castle.objects.filter(name="New").count()) == (2, 1)


def test_a_dry_run_does_not_wait_for_an_import(club, write, before_publishing):
    check = before_publishing(
        lambda: command("import_results", write(SHEET), "--castle", "rooks", "--dry-run")
    )
    Page(club, SHEET).commit()
    assert "Games added: 2" in check()


def test_a_backup_taken_while_an_import_is_staged_restores_without_it(
    club, write, tmp_path, before_publishing
):
    check = before_publishing(lambda: command("backup", tmp_path / "backup.gz"))
    command("import_results", write(SHEET), "--castle", "rooks")
    check()

    env = environment(tmp_path)
    assert "Players: 7. Games: 0." in run("restore", tmp_path / "backup.gz", env=env).stdout
    again = run("import_results", write(SHEET), "--castle", "rooks", env=env)
    assert "Games added: 2. Skipped: 0. New players: 2." in again.stdout


def test_the_page_shows_progress_without_the_cache(club, before_publishing):
    page = Page(club, SHEET + "2026-03-03\tPat\tBYE\t1-0\n")
    check = before_publishing(lambda: (cache.clear(), page.text)[1])
    page.commit()
    assert 'value="2" max="2"' in check()


def test_a_file_in_many_parts_is_read_whole_and_deleted_whole(club, monkeypatch):
    monkeypatch.setattr("transfers.models._PART_SIZE", 10)
    monkeypatch.setattr(short_writes, "LARGEST_CHUNK", 2)
    page = Page(club, SHEET)
    assert (UploadPart.objects.count(), page.counts) == (8, [2, 2, 0, 0])
    page.commit()
    assert (UploadPart.objects.count(), Upload._base_manager.count(), Game.objects.count()) == (0, 0, 2)


def fail_to_insert_games(monkeypatch):
    real = PreparedRows.insert

    def insert(rows):
        if rows.model is Game:
            raise OperationalError("database is locked")
        real(rows)

    monkeypatch.setattr(PreparedRows, "insert", insert)


def test_an_import_that_cannot_be_stored_stops_says_why_and_leaves_nothing(club, monkeypatch, caplog):
    page, before = Page(club, SHEET), count_stored_rows()
    fail_to_insert_games(monkeypatch)

    assert "Nothing was imported. The database failed: database is locked." in page.commit().text
    assert "database is locked" in caplog.text
    assert (count_stored_rows(), Upload.objects.get().stage) == (before, "read")

    monkeypatch.undo()
    with later(seconds=11):
        assert "Imported: 2 games" in page.commit().text


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL's disk may be on another machine")
def test_an_import_stops_before_it_fills_the_disk(club, write, monkeypatch, caplog):
    page, before = Page(club, SHEET), count_stored_rows()
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1_000_000))

    page.post(page.filled_in(**{"import": ""}))
    assert "disk is full, so this cannot go on" in page.text
    run_imports()

    assert "Nothing was imported. The server cannot save anything, because its disk is full." in page.text
    assert "its disk is full" in caplog.text
    with pytest.raises(CommandError, match="Nothing was imported: No space left on device"):
        command("import_results", write(SHEET), "--castle", "new", "--create")
    assert count_stored_rows() == before


def test_the_task_backs_off_while_nothing_can_be_written(club, monkeypatch, caplog):
    attempts = []

    def fail():
        attempts.append(1)
        raise OperationalError("disk I/O error")

    monkeypatch.setattr(uploads, "run_queued_uploads", fail)
    run_imports()
    run_imports()
    with later(seconds=11):
        run_imports()
    assert (len(attempts), caplog.text.count("disk I/O error")) == (2, 2)


def test_an_upload_that_is_interrupted_again_and_again_is_given_up(club, monkeypatch):
    def die(*_arguments):
        raise SystemExit

    page = Page(club, SHEET)
    page.post(page.filled_in(**{"import": ""}))
    monkeypatch.setattr(staging, "publish_draft", die)
    for _attempt in range(5):
        with pytest.raises(SystemExit):
            run_imports()
    run_imports()
    assert "interrupted again and again" in page.text


def test_a_player_who_gains_a_game_just_before_an_undo_deletes_them_stays(club, monkeypatch):
    Page(club, SHEET).commit()
    pat, real = Player.objects.get(name="Pat"), unused_players._list_unused

    def list_and_be_overtaken(*arguments):
        monkeypatch.undo()
        unused = real(*arguments)
        club.add(pat, club.kid, by=club.ana)
        return unused

    monkeypatch.setattr(unused_players, "_list_unused", list_and_be_overtaken)
    undo_last(club)

    assert [
        each.player.name for each in club.castle.memberships.filter(player__name__in=["Pat", "Quin"])
    ] == ["Pat"]
