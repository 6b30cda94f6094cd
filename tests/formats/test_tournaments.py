from datetime import date
from decimal import Decimal

import pytest

from formats.reading import read_records, read_results
from formats.records import BadFileError, GameRecord, Hints
from tests.formats.tournament_files import (
    CROSSTABLE,
    EGD,
    FESA,
    HEADER,
    OPENGOTHA,
    PAIRGOTH,
    SWISS,
    write_pgn,
    write_trf,
)

HINTS = Hints(day=date(2025, 3, 1))


def read(text):
    return read_results(text.encode(), HINTS, print).tournaments


def list_marks(text, round_):
    [tournament] = read(text)
    boards = [board for board in tournament.boards if board.round == round_]
    return {name: str(mark) for board in boards for name, mark in zip(board.names, board.marks, strict=True)}


def test_a_trf_gives_its_byes_and_forfeits():
    assert list_marks(write_trf(), 2) == {
        "Abe, Al": "draw",
        "Bo, Bea": "draw",
        "Cy, Cal": "forfeit_loss",
        "Dee, Di": "requested_bye",
        "Eng, Ed": "forfeit_win",
    }


@pytest.mark.parametrize(
    ("cell", "lines", "mark"),
    [
        ("0000 - H", [], "requested_bye"),
        ("h", [], "requested_bye"),
        ("- F", [], "full_point_bye"),
        ("0000 - Z", [], "absence"),
        ("0000 - -", [], "absence"),
        ("", ["XXZ 2"], "absence"),
        ("", ["240 H   2    2"], "requested_bye"),
    ],
)
def test_a_bye_for_the_next_round_is_read_however_it_is_written(cell, lines, mark):
    text = write_trf({"Abe": "2 w 1", "Bo": f"1 b 0|{cell}"}, [*HEADER, *lines])
    assert list_marks(text, 2) == {"Bo": mark}
    assert read(text)[0].rounds_paired == 1


def test_a_board_with_no_result_is_open_and_is_no_record():
    text = write_trf({"Abe": "2 w 1|2 b  ", "Bo": "1 b 0|1 w  "})
    assert list_marks(text, 2) == {"Bo": "open", "Abe": "open"}
    assert [type(each) for each in read_records(text.encode(), HINTS, print)] == [GameRecord]


def test_a_dash_alone_is_a_bye_if_the_points_say_so():
    text = write_trf({"Abe": "2 w 1", "Bo": "1 b 0", "Cy": "-  "})
    lines = text.splitlines()
    lines[-1] = lines[-1][:80] + " 0.5" + lines[-1][84:]
    assert list_marks("\n".join(lines), 1)["Cy"] == "requested_bye"


@pytest.mark.parametrize(
    "lines",
    [
        ["142 7", "152 B", "162  W 3.0    D 1.0", "202 BH/C1,SB"],
        ["XXR 7", "XXC rank black1", "XXS WW=3 WD=1.0", "202 BH-C1 SB"],
        ["XXR 7", "XXC black1", "BBW 3.0", "BBD 1.0", "202 bh/c1, sb"],
    ],
)
def test_settings_are_read_in_each_dialect_of_trf(lines):
    [found] = read(write_trf(header=lines))
    assert (found.rounds, found.top_seed_moves_first, found.tiebreaks) == (7, False, ["BH/C1", "SB"])
    three, one = Decimal(3), Decimal(1)
    assert found.scoring == {
        "win": three,
        "forfeit_win": three,
        "pairing_bye": three,
        "draw": one,
        "requested_bye": one,
    }


def test_a_trf_can_end_its_lines_in_cr_alone():
    assert read(write_trf().replace("\n", "\r")) == read(write_trf())


def test_a_trf_gives_ratings_and_ids():
    text = write_trf(ids={"Abe, Al": "1234", "Bo, Bea": "0"}) + f"FRA    2{'X9':>60}\n"
    entrants = read(text)[0].entrants
    assert [(each.rating, each.ids) for each in entrants[:2]] == [
        (2000, {"fide": "1234"}),
        (1900, {"national": "X9"}),
    ]


def test_a_table_with_a_bad_row_describes_no_tournament():
    assert read(write_trf(SWISS | {"Eng, Ed": "1 w 1"})) == []


def test_an_egd_table_gives_the_starts_that_its_scores_imply():
    assert [each.start for each in read(EGD)[0].entrants] == [30, 30, 27, 25]
    assert list_marks(EGD, 1)["Dee Di"] == "forfeit_loss"


def test_a_fesa_table_gives_grades_ratings_starts_and_ids():
    found = [(each.rank, each.rating, each.start, each.ids) for each in read(FESA)[0].entrants]
    assert found == [("1 Dan", 1800, 1, {}), ("1 Kyu", 1600, 1, {"fesa": "77"}), ("", 900, 0, {})]


def test_a_crosstable_takes_its_name_from_its_title():
    assert read(CROSSTABLE)[0].title == "Autumn Swiss"
    assert list_marks(CROSSTABLE, 2) == {
        "Abe Al": "forfeit_win",
        "Cy Cal": "forfeit_loss",
        "Bo Bea": "requested_bye",
    }


def test_pairgoth_and_opengotha_give_the_same_games():
    assert (
        read_records(PAIRGOTH.encode(), HINTS, print)[0] == read_records(OPENGOTHA.encode(), HINTS, print)[0]
    )
    assert [list_marks(PAIRGOTH, n) for n in (1, 2, 3)] == [list_marks(OPENGOTHA, n) for n in (1, 2, 3)]


@pytest.mark.parametrize(
    "text",
    [
        PAIRGOTH[:-9],
        f"// Our cup\n{PAIRGOTH}",
        PAIRGOTH.replace('"id"', '"di"'),
        PAIRGOTH.replace("[3]", "7"),
    ],
)
def test_a_damaged_pairgoth_file_is_refused(text):
    with pytest.raises(BadFileError, match="damaged Pairgoth file"):
        read(text)


def test_a_pgn_has_a_tournament_for_each_event_with_several_rounds_or_boards():
    text = (
        write_pgn(("1.1", "Abe", "Bo", "1-0"), ("1.2", "Cy", "bye", "1-0"), ("2", "Cy", "Abe", "-/+"))
        + write_pgn(("1", "Abe", "Bo", "1-0"), event="Alone")
        + write_pgn(("?", "Abe", "Bo", "1-0"), ("?", "Abe", "Cy", "1-0"), event="Casual")
    )
    assert list_marks(text, 1) == {"Abe": "win", "Bo": "loss", "Cy": "pairing_bye"}
    assert list_marks(text, 2) == {"Cy": "forfeit_loss", "Abe": "forfeit_win"}
    assert read(text)[0].days == {1: date(2025, 3, 1), 2: date(2025, 3, 2)}


@pytest.mark.parametrize("text", [write_trf(), EGD, FESA, CROSSTABLE], ids=["trf", "egd", "fesa", "csv"])
@pytest.mark.parametrize(("plain", "saved"), [("\n", "\r"), (" ", "\N{NO-BREAK SPACE}")], ids=["cr", "nbsp"])
def test_other_line_ends_and_spaces_give_the_same_games(text, plain, saved):
    games = list(read_records(text.encode(), HINTS, print))
    assert any(isinstance(each, GameRecord) for each in games)
    assert list(read_records(text.replace(plain, saved).encode(), HINTS, print)) == games
