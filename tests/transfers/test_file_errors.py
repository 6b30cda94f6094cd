import ast
from pathlib import Path

import pytest

import formats
from formats import reading
from formats.errors import FileCode
from formats.records import BadFileError, Hints
from tests.formats.samples import read_games
from tests.formats.test_readers import zipped
from tests.transfers.import_page import HEADER, Page
from transfers.file_errors import word_for_command, word_for_page

CSV_HEADER = "played_at,first,second,result\n"


def refusal(read, *arguments):
    with pytest.raises(BadFileError) as raised:
        read(*arguments)
    return raised.value


@pytest.mark.parametrize(
    ("row", "code", "option"),
    [
        (",A,B,1-0", FileCode.NO_DATE, " (--date)"),
        ("03/04/2026,A,B,1-0", FileCode.AMBIGUOUS_DATE, " (--date-order dmy or mdy)"),
        ("2026-03-03,A,B,01-Jan", FileCode.RESULT_IS_DATE, " (--result)"),
        ("2026-03-03,A,B,maybe", FileCode.UNKNOWN_RESULT, ""),
    ],
)
def test_a_command_names_the_option_that_answers_a_problem_and_a_page_does_not(row, code, option):
    error = refusal(read_games, (CSV_HEADER + row).encode(), Hints())
    assert [each.code for each in error.problems] == [code]
    assert word_for_command(error) == word_for_page(*error.messages) + option
    assert "--" not in word_for_page(*error.messages)


def test_a_command_names_the_option_for_levels_of_several_games():
    error = refusal(reading.read_levels, b"player,level\nAna,1500\n", None)
    assert word_for_command(error).endswith("needs a game column (--game)")


def test_a_page_translates_the_frame_the_cause_and_the_engines_words(monkeypatch):
    german = {
        FileCode.AT_LINE_OF_PART.value: "%(part)s, Zeile %(line)d: %(cause)s",
        "%(discipline)s has no komi": "beim %(discipline)s gibt es kein Komi",
        "chess": "Schach",
    }
    monkeypatch.setattr("transfers.file_errors.gettext", german.__getitem__)
    data = zipped({"a.csv": "played_at,first,second,result,komi\n2026-03-03,A,B,1-0,6.5"})
    error = refusal(read_games, data, Hints())
    assert word_for_page(*error.messages) == "a.csv, Zeile 2: beim Schach gibt es kein Komi"


def test_a_cell_that_reads_like_an_option_raises_no_question(club):
    page = Page(club, HEADER + "2026-03-03\tPat\tQuin\t(--date)\n")
    assert (page.preview["rejected"], page.preview["to_ask"]) == (1, [])


def test_no_reader_raises_prose():
    for path in Path(formats.__file__).parent.rglob("*.py"):
        raised = (node.exc for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Raise))
        for call in (each for each in raised if isinstance(each, ast.Call)):
            assert not any(isinstance(each, ast.Constant | ast.JoinedStr) for each in call.args), path
