import re
import threading
import time

import pytest
from django.db import transaction

from accounts.models import Player
from castles.locks import block_merges
from castles.membership import rename_player
from castles.models import AuditEntry, Notice
from castles.notices import notify_readers
from games.acceptance import accept_games
from games.models import Game
from games.reports import report_result
from games.terms import Changes
from ratings.models import Adjustment
from tests.club import ago, browser, command, counted
from tests.threads import in_thread
from tests.transfers.import_page import HEADER, Page, undo_last
from transfers.import_undo import queue_undo
from transfers.tasks import run_imports

pytestmark = pytest.mark.both_databases

SHEET = HEADER + "2026-03-03\tPat\tQuin\t1-0\n"


def named(name):
    return Player.objects.get(name=name)


def undo_path(club):
    return f"/c/rooks/import/{club.castle.imports.get().pk}/undo/"


def test_an_undo_is_called_an_undo_and_leaves_no_link_to_its_games(club):
    club.season(club.ana, 5)
    Page(club, HEADER + f"{ago(days=30).date()}\tAna\tPat\t1-0\n" * 2).commit()
    club.correct(Game.objects.latest("pk"), result="0-1")
    assert Adjustment.objects.filter(game_id__isnull=False).exists()

    undo_last(club)

    assert club.ana.adjustments.first().cause == "undone"
    assert not Adjustment.objects.filter(game_id__isnull=False).exists()
    for path in "/", club.ana.get_absolute_url(), "/c/rooks/log/":
        assert "voided" not in browser(club.olga if "log" in path else club.ana).get(path).text


def test_those_who_lose_games_are_told_once_and_no_longer_asked_to_accept(club):
    Page(club, HEADER + "2026-03-03\tOlga\tAna\t1-0\n" * 2 + "2026-03-03\tBen\tKid\t1-0\n").commit()
    path, olga = undo_path(club), browser(club.olga)
    olga.post(path)
    assert "being undone already" in olga.post(path, follow=True).text
    run_imports()

    assert "Nothing was changed" in olga.post(path, {"form_key": "late"}, follow=True).text
    unseen = Notice.objects.filter(is_seen=False).values_list("to__name", "outcome")
    assert sorted(unseen) == [("Ana", "undone"), ("Ben", "undone")]
    assert AuditEntry.objects.filter(action="import_undone").count() == 1


def test_an_undo_page_older_than_a_correction_asks_again(club):
    Page(club, SHEET).commit()
    olga = browser(club.olga)
    shown = re.search(r'name="shown" value="([^"]*)"', olga.get(undo_path(club)).text)[1]
    club.correct(Game.objects.get(), result="0-1")
    assert "1 of its games has been accepted, corrected" in olga.post(undo_path(club), {"shown": shown}).text
    run_imports()
    assert Game.objects.exists()


def test_a_file_sent_again_straight_after_its_undo_is_new(club):
    Page(club, SHEET).commit()
    browser(club.olga).post(undo_path(club))
    assert Page(club, SHEET).counts == [1, 1, 0, 0]


def test_new_players_whom_only_the_log_and_notices_name_go_and_free_their_namesakes(club):
    Page(club, SHEET).commit()
    pat = named("Pat")
    rename_player(actor=club.olga, membership=club.membership(pat), name="Patsy")
    namesake = club.admit(Player.objects.create(name="Patsy"))
    notify_readers([club.ana], "membership", "removed", player=pat)
    assert Player.objects.get(pk=namesake.pk).has_namesake

    undo_last(club)

    assert not Player.objects.filter(pk=pat.pk).exists()
    assert not Player.objects.get(pk=namesake.pk).has_namesake


def test_new_players_who_have_played_or_checked_in_since_stay(club, evening):
    Page(club, SHEET + "2026-03-03\tRae\tSam\t1-0\n").commit()
    club.enter(named("Pat"), club.kid)
    club.night(named("Rae"))
    undo_last(club)
    left = Player.objects.filter(name__in=["Pat", "Quin", "Rae", "Sam"])
    assert sorted(left.values_list("name", flat=True)) == ["Pat", "Rae"]


def test_an_erased_name_does_not_come_back_through_an_undo_and_a_new_import(club):
    Page(club, SHEET).commit()
    Player.objects.filter(name="Pat").update(name="Former player", gone="erased")
    undo_last(club)
    Page(club, SHEET).commit()
    assert Game.objects.get().first.name == "Former player"


@pytest.mark.parametrize("change", ["correct", "report", "accept", "play"])
def test_an_undo_waits_for_a_change_under_way_and_takes_what_it_added(club, change):
    Page(club, HEADER + "2026-03-03\tBen\tPat\t1-0\n" + "2026-03-03\tOlga\tAna\t1-0\n" * 2).commit()
    game, pat, is_under_way = Game.objects.earliest("pk"), named("Pat"), threading.Event()
    queue_undo(actor=club.olga, batch=club.castle.imports.get())
    changes = {
        "correct": lambda: club.correct(game, result="0-1"),
        "report": lambda: report_result(actor=club.ben, game=game, changes=Changes("0-1")),
        "accept": lambda: accept_games(actor=club.ana),
        "play": lambda: club.enter(pat, club.kid),
    }

    @transaction.atomic
    def change_slowly():
        block_merges(club.castle)
        changes[change]()
        is_under_way.set()
        time.sleep(1)

    changing = in_thread(change_slowly)
    assert is_under_way.wait(30)
    run_imports()
    changing.result()

    kept = change == "play"
    assert (Game.objects.count(), Player.objects.filter(pk=pat.pk).count()) == (kept, kept)
    assert (club.castle.imports.count(), counted(club.ben), counted(club.ana)) == (0, 0, 0)
    command("verify_ratings")
