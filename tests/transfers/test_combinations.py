"""Imports, undoing, merges, exports and erasure, one after another."""

import pytest
from django.core.exceptions import ValidationError

from accounts.models import Player
from games.models import Game
from people.erasure import erase_player
from people.merges import propose_merge, undo_merge
from tests.club import browser, person
from tests.transfers.import_page import HEADER, Page, undo_last
from transfers.tasks import run_imports

pytestmark = pytest.mark.both_databases


def named(name):
    return Player.objects.get(name=name)


def import_level(club, name, level):
    Page(club, f"Name\tRating\n{name}\t{level}\n").commit()
    return club.castle.imports.latest("pk")


@pytest.mark.parametrize(("kind", "name"), [("csv", "Kid"), ("pgn", "Kid"), ("csv", "K" * 80)])
def test_a_castles_own_export_adds_nothing_even_with_namesakes_and_times(club, kind, name):
    Page(club, HEADER + "2026-03-03 19:30\tPat\tQuin\t1-0\n").commit()
    for _namesake in range(2):
        club.enter(club.admit(Player.objects.create(name=name)), named("Pat"))
    assert Page(club, browser(club.olga).get(f"/c/rooks/games.{kind}").text).counts == [3, 0, 3, 0]


def test_a_new_member_with_an_erased_players_name_gets_their_own_games(club):
    sheet = HEADER + "2026-03-03\tZed\tKid\t1-0\n"
    Page(club, sheet).commit()
    erase_player(actor=club.olga, player=named("Zed"))
    club.admit(person("Zed"))
    Page(club, sheet + "2026-03-10\tZed\tKid\t1-0\n").commit()
    assert [game.first.name for game in Game.objects.order_by("pk")] == ["Former player", "Zed"]


def test_an_organizer_cannot_merge_themselves_into_games_that_nobody_confirmed(club):
    ghost = club.admit(Player.objects.create(name="Ghost"))
    club.enter(ghost, club.ana)
    with pytest.raises(ValidationError, match="your own games"):
        propose_merge(actor=club.olga, castle=club.castle, kept=club.olga, duplicate=ghost)


def test_a_merge_is_undone_before_the_import_that_made_its_duplicate(club):
    batch = import_level(club, "Kiddo", 2100)
    propose_merge(actor=club.olga, castle=club.castle, kept=club.kid, duplicate=named("Kiddo"))
    page = browser(club.olga).post(f"/c/rooks/import/{batch.pk}/undo/", follow=True)
    assert "Undo the merge first" in page.text


def test_undoing_a_merge_keeps_a_level_set_since(club):
    import_level(club, "Kiddo", 2100)
    merge = propose_merge(actor=club.olga, castle=club.castle, kept=club.kid, duplicate=named("Kiddo"))
    import_level(club, "Kid", 900)
    undo_merge(actor=club.olga, castle=club.castle, merge_id=merge.pk)
    assert club.kid.levels.get().rating == 900


def test_imports_of_levels_can_be_undone_oldest_first(club):
    older = import_level(club, "Kid", 2100)
    import_level(club, "Kid", 900)
    browser(club.olga).post(f"/c/rooks/import/{older.pk}/undo/")
    run_imports()
    assert club.kid.levels.get().rating == 900
    undo_last(club)
    assert not club.kid.levels.exists()


def test_undoing_forgets_a_wrong_answer_about_a_name(club):
    john = club.admit(Player.objects.create(name="John Smith"))
    sheet = HEADER + "2026-03-03\tSmith, J\tKid\t1-0\n"
    Page(club, sheet).send({"Smith, J": john.pk}).commit()
    undo_last(club)
    assert [each[1] for each in Page(club, sheet).preview["names"]] == ["Smith, J"]


def test_undoing_overlapping_imports_oldest_first_leaves_no_empty_member(club):
    for day, other in ("03", "Quin"), ("10", "Rae"):
        Page(club, HEADER + f"2026-03-{day}\tPat\t{other}\t1-0\n").commit()
    for batch, left in zip(club.castle.imports.order_by("pk"), [{"Pat", "Rae"}, set()], strict=True):
        browser(club.olga).post(f"/c/rooks/import/{batch.pk}/undo/")
        run_imports()
        assert {"Pat", "Quin", "Rae"}.intersection(Player.objects.values_list("name", flat=True)) == left


def test_after_a_merge_a_game_entered_under_both_names_is_pointed_out_until_it_is_voided(club):
    rows = "03\tPat\tKid\t1-0", "03\tKid\tPatty\t0-1", "03\tPatty\tKid\t0-1", "10\tPatty\tKid\t1-0"
    Page(club, HEADER + "".join(f"2026-03-{row}\n" for row in rows)).commit()
    double = Game.objects.get(second=named("Patty"))
    propose_merge(actor=club.olga, castle=club.castle, kept=named("Pat"), duplicate=named("Patty"))

    def listed():
        page = browser(club.olga).get("/c/rooks/merge/").text
        return [game for game in Game.objects.all() if f'"{game.get_absolute_url()}"' in page]

    assert listed() == [double]
    club.correct(double, result="void")
    assert listed() == []
