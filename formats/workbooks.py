"""Reads the sheets of XLSX, XLS and ODS workbooks.

A tiny workbook can name a cell billions of positions away, and calamine would then take all the memory there
is. So it runs in a process of its own, with limits on memory and time.
"""

import io
import json
import subprocess
import sys
from contextlib import suppress
from datetime import datetime, time

from formats.errors import FileCode, make_text
from formats.records import BadFileError, Row

_MOST_MEMORY = 2 * 2**30
_MOST_SECONDS = 120


def read_sheets(data: bytes) -> dict[str, list[Row]]:
    """Return the rows that are not blank, by sheet. Raise BadFileError if the workbook cannot be read."""
    try:
        process = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=data,
            capture_output=True,
            timeout=_MOST_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError as error:
        raise BadFileError(make_text(FileCode.DAMAGED_WORKBOOK)) from error
    return {name: [Row(*row) for row in rows] for name, rows in json.loads(process.stdout).items()}


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value).strip()


def _print_sheets_as_json() -> None:
    from python_calamine import CalamineWorkbook

    # Not every system has this limit.
    with suppress(ImportError, ValueError):
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
    book, sheets = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read())), {}
    for name in book.sheet_names:
        rows = (
            list(map(_as_text, row)) for row in book.get_sheet_by_name(name).to_python(skip_empty_area=False)
        )
        sheets[name] = [(line, cells) for line, cells in enumerate(rows, 1) if any(cells)]
    sys.stdout.write(json.dumps(sheets))


if __name__ == "__main__":
    _print_sheets_as_json()
