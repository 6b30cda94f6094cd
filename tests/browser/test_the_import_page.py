import openpyxl

from accounts.models import Player
from tests.club import counted, in_thread
from transfers.tasks import work_off_imports


def test_an_organizer_moves_a_workbook_in_and_undoes_it(club, phone, tmp_path):
    john, book = club.admit(Player.objects.create(name="John Smith")), openpyxl.Workbook()
    rows = ["Ladder 2026"], ["Date", "White", "Black", "Result"], ["03/04/2026", "Smith, J", "Kid", 1]
    for row in *rows, ["13/04/2026", "Kid", "Smith, J", "½-½"], ["13/04/2026", "Kid", "Kid", "1-0"]:
        book.active.append(row)
    book.save(tmp_path / "ladder.xlsx")

    def in_the_background():
        in_thread(work_off_imports).result()

    olga = phone(club.olga).open("/c/rooks/manage/").tap("Import and export", "link").check()
    olga.page.get_by_label("A file").set_input_files(tmp_path / "ladder.xlsx")
    olga.tap("Read it").sees("Reading the file").check()
    in_the_background()
    olga.sees("2 to add + 0 skipped + 1 rejected").sees("line 5: A game takes two").check()
    olga.page.get_by_label("Smith, J").select_option("The same as John Smith")
    olga.tap("Read it again")
    in_the_background()
    olga.sees("John Smith – Kid").tap("Import 2 rows").sees("Importing")
    in_the_background()
    olga.sees("Imported: 2 games.").check()
    assert counted(john) == 2

    olga.tap("Undo", "link").sees("2 games").check().tap("Undo it")
    in_the_background()
    assert counted(john) == 0
    for path in "/c/rooks/merge/", f"/players/{club.olga.pk}/erase/":
        olga.open(path).check()
