import io
import json
from datetime import date

import openpyxl
import pytest
from django.core.management import CommandError

from accounts.models import Player
from castles.castle_settings import change_castle
from castles.claim_codes import issue_claim_codes
from castles.claim_mail import MAIL
from castles.membership import end_membership, set_junior
from people.erasure import erase_player
from people.merges import propose_merge, undo_merge
from publishing.models import Publication
from tests.club import browser, command, standing
from tests.transfers.import_page import HEADER, Page, undo_last
from tournaments.models import FederationId
from transfers import import_undo, staging
from transfers.import_undo import describe_losses
from transfers.models import MemberChange, Upload
from transfers.tasks import run_imports

LIST = """First name,Last name,Rating,Date of birth,Status,E-mail,FIDE ID,Phone
Kid,,900,2015-03-04,active,kid@example.org,1234567,555 0101
Newt,Gray,,1980-07-19,active,newt@example.org,,
Old,Hand,1500,1950-11-23,left,old@example.org,,
"""


def members(club):
    return {
        each.player.name: (each.status, each.is_junior, each.invitation_email, each.left_at is not None)
        for each in club.castle.memberships.select_related("player")
    }


def undo(club, batch):
    import_undo.queue_undo(actor=club.olga, batch=batch)
    run_imports()


@pytest.mark.both_databases
def test_a_list_is_previewed_imported_once_and_undone(club):
    before, page = members(club), Page(club, LIST)
    assert [role for _heading, role, _examples in page.preview["member_columns"]] == [
        *("first_name", "last_name", "level", "birth", "active", "email", "fide", "")
    ]
    assert page.preview["updates"][2] == [4, "Old Hand", ["new", "has left", "level"]]
    assert members(club) == before

    text = page.commit().text
    assert "Imported: 2 levels, 2 new players, details of 3 members, federation ids." in text
    assert "Get members onto their phones" in text
    assert members(club) == before | {
        "Kid": ("admitted", True, "kid@example.org", False),
        "Newt Gray": ("admitted", False, "newt@example.org", False),
        "Old Hand": ("left", False, "", True),
    }
    assert club.kid.federation_ids.get().number == "1234567"
    assert Page(club, LIST).counts == [3, 0, 3, 0]

    undo_last(club)
    assert members(club) == before
    assert not FederationId.objects.exists()
    assert not MemberChange.objects.exists()


def test_no_birth_date_outlasts_the_first_reading(club):
    page = Page(club, LIST.replace("1980-07-19", "19 Jully 80x"))
    for _reading in range(2):
        upload = Upload.objects.get()
        kept = upload.data.decode() + json.dumps([upload.preview, upload.answers]) + page.text
        assert not [each for each in ("2015", "1950", "Jully") if each in kept]
        assert "line 3: the birth is not" in page.text
        page.send(junior_age="10")
    page.commit()
    assert not members(club)["Kid"][1]


def test_a_list_of_names_alone_makes_members(club):
    Page(club, "Name\nNewt\nkid\n").commit()
    assert club.castle.imports.get().contents == "1 new player"


def test_a_list_leaves_to_people_with_a_login_what_is_theirs(club):
    end_membership(actor=club.dan, membership=club.membership(club.dan))
    before = members(club)
    page = Page(
        club,
        "Name,Active,Junior,Email\nOlga,no,no,\nAna,no,yes,ana@example.org\nDan,yes,yes,dan@example.org\n",
    )
    assert "line 2: Olga has a login or a guardian, so a list does not remove them" in page.text
    assert "line 4: Dan has left, and comes back only by asking to join" in page.text
    page.commit()
    assert members(club) == before | {"Ana": ("admitted", True, "", False)}


def test_bad_cells_are_named_and_the_rest_is_imported(club):
    page = Page(club, "Name,Rating,Junior,Email,FIDE id\nKid,good,yes,kid at home,12x\n")
    assert (page.counts, page.preview["bad_cell_count"]) == ([1, 1, 0, 0], 3)
    assert "is not an e-mail address" in page.text
    page.commit()
    assert members(club)["Kid"] == ("admitted", True, "", False)


def test_two_people_with_one_name_are_not_folded_into_one(club):
    page = Page(club, "Name,Born\nSam Lee,1970\nSam Lee,2015\n")
    assert page.counts == [2, 1, 0, 1]
    assert "line 2 has this name too" in page.text


def test_the_organizer_can_say_what_a_column_is(club):
    page = Page(club, "Name,Kids club,Email\nKid,x,parent@example.org\n")
    assert "is read as this already" in page.post(page.filled_in({"Kids club": "email"}))
    assert "One column has to be the name" in page.post(page.filled_in({"Name": ""}))
    page.send({"Kids club": "junior", "Email": ""}).commit()
    assert members(club)["Kid"] == ("admitted", True, "", False)


def test_results_with_strange_headings_can_still_be_mapped(club):
    page = Page(club, "Player,Gegner,Am,Punkte,Notiz\nKid,Newt,2026-03-04,1,gut\n").send(read_as="results")
    page.send(column_0="white", column_1="black", column_2="played_at", column_3="result").commit()
    assert club.castle.games.get().second.name == "Newt"


def test_a_member_is_recognised_by_id_or_by_the_other_order_of_names(club):
    club.admit(Player.objects.create(name="Silva, Ana"))
    club.kid.federation_ids.create(federation="fide", number="1234567")
    Page(club, "First name,Surname,Junior,FIDE id\nAna,Silva,yes,\nKim,Dale,yes,1234567\n").commit()
    assert {name for name, each in members(club).items() if each[1]} == {"Silva, Ana", "Kid"}


def test_an_undo_keeps_what_was_changed_by_hand_since(club):
    Page(club, "Name,Junior,Email\nKid,no,a@example.org\nAna,yes,\n").commit()
    set_junior(actor=club.olga, membership=club.membership(club.kid), is_junior=True)
    club.castle.memberships.filter(player=club.kid).update(invitation_email="b@example.org")
    undo_last(club)
    assert (members(club)["Kid"][1:3], members(club)["Ana"][1]) == ((True, "b@example.org"), False)


@pytest.mark.parametrize("is_published", [False, True])
def test_an_undo_warns_that_it_would_publish_juniors_full_names(club, is_published):
    Publication.objects.create(castle=club.castle, is_published=is_published)
    Page(club, "Name,Junior\nAna,yes\n").commit()
    warning = "Members whom it marked as juniors will have their full names on the public page."
    assert describe_losses(club.castle.imports.get()) == [warning] * is_published


def test_two_lists_can_be_undone_oldest_first(club):
    for address in "a@example.org", "b@example.org":
        Page(club, f"Name,Email\nKid,{address}\nNewt,{address}\n").commit()
    undo(club, club.castle.imports.earliest("pk"))
    assert members(club)["Kid"][2] == members(club)["Newt"][2] == "b@example.org"
    undo_last(club)
    assert (members(club)["Kid"][2], "Newt" in members(club)) == ("", False)


def test_a_list_brings_back_a_removed_member_and_an_undo_removes_them_again(club):
    end_membership(actor=club.olga, membership=club.membership(club.kid))
    left_at = club.membership(club.kid).left_at
    Page(club, "Name,Status\nKid,active\n").commit()
    assert members(club)["Kid"][0] == "admitted"
    undo_last(club)
    assert (members(club)["Kid"][0], club.membership(club.kid).left_at) == ("left", left_at)


def test_a_castle_of_two_games_is_asked_which_one_the_levels_are_in(club):
    change_castle(actor=club.olga, castle=club.castle, disciplines=["chess", "go"])
    page = Page(club, "No\tName\tRank\tClub\n1\tKid\t5k\tRooks\n2\tNewt Gray\t1d\tRooks\n")
    assert "depends on your answer" in page.text
    page.send(discipline="go").commit()
    assert (club.kid.levels.get().discipline, club.kid.levels.get().rank) == ("go", "5k")


def test_a_workbook_with_results_and_members_is_imported_once_for_each(club):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in ["Name", "Born"], ["Kid", date(2015, 3, 4)]:
        book.active.append(row)
    results = book.create_sheet("Results")
    for row in ["Date", "White", "Black", "Result"], ["2026-03-04", "Kid", "Newt", "1-0"]:
        results.append(row)
    book.save(file)
    for read_as in "results", "members":
        page = Page(club, "x")
        Upload.objects.get().store_file(file.getvalue())
        assert "2015-03-04" not in page.send().text
        page.send(read_as=read_as).commit()
    assert (club.castle.games.count(), members(club)["Kid"][1]) == (1, True)


def test_a_merge_is_undone_before_the_list_that_changed_its_duplicate(club):
    twin = club.admit(Player.objects.create(name="Twin"))
    cells = "Name,Junior\nTwin,yes\n"
    Page(club, cells).commit()
    merge = propose_merge(actor=club.olga, castle=club.castle, kept=club.kid, duplicate=twin)
    assert Page(club, cells).counts == [1, 0, 1, 0]
    batch = club.castle.imports.get()
    assert "Undo these merges first" in browser(club.olga).get(f"/c/rooks/import/{batch.pk}/undo/").text

    undo_merge(actor=club.olga, castle=club.castle, merge_id=merge.pk)
    undo(club, batch)
    assert not members(club)["Twin"][1]


def test_neither_a_list_nor_an_undo_brings_back_anything_of_an_erased_player(club):
    for address in "first@example.org", "second@example.org":
        Page(club, f"Name,Status,Email\nKid,active,{address}\n").commit()
    erase_player(actor=club.olga, player=club.kid)
    assert not MemberChange.objects.exists()
    page = Page(club, "Name,Status,Email\nKid,active,third@example.org\n")
    assert (page.counts, page.preview["skipped_rows"]) == (
        [1, 0, 1, 0],
        ["line 2: this player has been erased"],
    )
    erased = members(club)
    undo_last(club)
    assert members(club) == erased


def test_changes_that_a_crash_left_owed_are_made_by_the_next_task(club, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(staging, "apply_owed_changes", lambda: None)
        Page(club, "Name,Junior\nKid,yes\n").commit()
    assert not members(club)["Kid"][1]
    run_imports()
    assert members(club)["Kid"][1]


@pytest.mark.parametrize("order", ["together", "before", "after"])
def test_the_command_gives_the_same_club_in_any_order(club, write, capsys, order):
    games = [write(HEADER + "2026-03-04\tOld Hand\tNewt Gray\t1/2-1/2\n")]
    levels = ["--levels", write(LIST.replace("Hand,1500", "Hand,1900"), "members.csv")]
    for arguments in {"together": [games + levels], "before": [levels, games], "after": [games, levels]}[
        order
    ]:
        command("import_results", *arguments, "--castle", "rooks")
    assert "are ignored: Phone." in capsys.readouterr().err
    assert (members(club)["Old Hand"][0], members(club)["Kid"][1], len(members(club))) == ("left", True, 8)
    assert standing(Player.objects.get(name="Old Hand"))[0] > 1700


def test_the_command_warns_of_a_bad_cell_and_stops_at_a_bad_level(club, write, capsys):
    options = "import_results", "--castle", "rooks", "--levels"
    with pytest.raises(CommandError, match="line 2: the level"):
        command(*options, write("Name,Rating\nKid,good\n"))
    assert "Marked as juniors: 1." in command(*options, write("Name,Junior,Email\nKid,x,nowhere\n"))
    assert "line 2: 'nowhere' is not an e-mail address" in capsys.readouterr().err


def test_a_link_mailed_to_an_address_stops_when_a_list_replaces_it(club):
    Page(club, "Name,Email\nKid,wrong@example.org\n").commit()
    issue_claim_codes(actor=club.olga, castle=club.castle, player_ids=[club.kid.pk], channel=MAIL)
    assert club.kid.links.exists()
    Page(club, "Name,Email\nKid,right@example.org\n").commit()
    assert not club.kid.links.exists()
