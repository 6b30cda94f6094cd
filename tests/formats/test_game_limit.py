from datetime import date

import pytest

from formats import detection, limits, reading
from formats.readers import results_table
from formats.records import BadFileError, Hints
from tests.formats.samples import SAMPLES
from tests.formats.test_readers import zipped

HINTS = Hints(day=date(2026, 3, 1))
HEADER, ROW = "played_at,first,second,result\n", "2026-03-03,Ana,Ben,1-0\n"
FILES = {
    **{name: text.encode() for name, (text, _encoding, _games) in SAMPLES.items() if name != "swiss"},
    "csv": (HEADER + ROW * 3).encode(),
}


def forbid_reading(monkeypatch):
    for reader in *detection.TEXT_READERS, results_table:
        monkeypatch.setattr(reader, "read_games", lambda *_: pytest.fail("The games were read."))


@pytest.mark.parametrize("name", FILES)
def test_a_file_at_the_limit_is_read(monkeypatch, name):
    records = reading.read_records(FILES[name], HINTS, print)
    monkeypatch.setattr(limits, "MOST_GAMES", len(records))
    assert reading.read_records(FILES[name], HINTS, print) == records


@pytest.mark.parametrize("name", FILES)
def test_the_files_in_a_zip_are_counted_together_before_any_is_read(monkeypatch, name):
    monkeypatch.setattr(limits, "MOST_GAMES", 10)
    forbid_reading(monkeypatch)
    with pytest.raises(BadFileError, match="limit of 10 games"):
        reading.read_records(zipped({f"{n}.txt": FILES[name] for n in range(11)}), HINTS, print)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_one_row_too_many_is_refused_unread_and_only_games_count(monkeypatch, line_end):
    monkeypatch.setattr(limits, "MOST_GAMES", 100)
    full = "Club results\n\n" + (HEADER + ROW * 50 + ",,,\n") * 2
    assert len(reading.read_records(full.replace("\n", line_end).encode(), HINTS, print)) == 100

    forbid_reading(monkeypatch)
    too_long = (full + ROW).replace("\n", line_end).encode()
    with pytest.raises(BadFileError, match="limit of 100 games"):
        reading.read_records(too_long, HINTS, print)
    with pytest.raises(BadFileError, match="limit of 100 games"):
        reading.sample_table(too_long, HINTS)
