from dataclasses import replace
from datetime import date
from decimal import Decimal

from formats.writers.trf import TrfCell, TrfPlayer, TrfTournament, write_tournament
from tests.tournaments.systems.fields import SWISS, add_boards, add_entrant, make_section, write_trf
from tournaments.systems.outcomes import Outcome
from tournaments.systems.sections import Board
from tournaments.systems.settings import Scoring


def get_columns(line, first, last):
    """Counted from 1, as in FIDE's specification."""
    return line[first - 1 : last]


def test_each_field_is_in_the_columns_that_fide_gives_it():
    player = TrfPlayer(
        number=12,
        name="Müller-Lüdenscheidt,\nKarl-Heinz Friedrich",
        points=Decimal("11.5"),
        place=3,
        cells=[TrfCell(104, "b", "="), TrfCell(0, "-", "U")],
        rating=987,
        fide_id="24600001",
        federation="GER",
    )
    days = [None, date(2026, 6, 9)]
    tournament = TrfTournament(
        name="Summer\nCup", starts_on=days[1], rounds=2, round_dates=days, players=[player]
    )
    *header, line, end = write_tournament(tournament).decode().split("\r\n")
    fields = {
        (1, 3): "001",
        (5, 8): "  12",
        (15, 47): "Müller-Lüdenscheidt, Karl-Heinz F",
        (49, 52): " 987",
        (54, 56): "GER",
        (58, 68): "   24600001",
        (81, 84): "11.5",
        (86, 89): "   3",
        (92, 99): " 104 b =",
        (102, 109): "0000 - U",
    }
    assert {columns: get_columns(line, *columns) for columns in fields} == fields
    dates = "132".ljust(101) + "26/06/09"
    assert header == ["012 Summer Cup", "042 2026/06/09", "062 1", "072 1", dates, "142 2", "152 W"]
    assert end == ""


def list_cells(section):
    return [
        get_columns(line, 92, 99) for line in write_trf(section).decode().splitlines() if line[:3] == "001"
    ]


def test_each_kind_of_board_has_its_mark():
    section = make_section(SWISS, 12, "1>2 3+4 5P6 7U 8F 9H")
    section = add_boards(section, [Board(1, 11, 12, Outcome.SECOND_WON, rated=False)])
    assert list_cells(section) == [
        *("   2 w 1", "   1 b 0", "   4 w +", "   3 b -", "   6 w  ", "   5 b  "),
        *("0000 - U", "0000 - F", "0000 - H", "0000 - Z", "  12 w L", "  11 b W"),
    ]


def test_a_bye_is_marked_by_what_it_scores():
    scoring = Scoring(requested_bye=Decimal(0), late_entry=Decimal("0.5"))
    section = add_entrant(replace(make_section(SWISS, 3, "1>2 3H"), scoring=scoring), first_round=2)
    assert list_cells(section)[2:] == ["0000 - Z", "0000 - H"]
