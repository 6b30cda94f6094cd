"""The list of quick tests stays valid, and no test depends on the benchmarks' code."""

import re
import subprocess
import sys

from tests.services import ROOT


def test_pytest_finds_every_test_in_the_quick_list():
    arguments = [sys.executable, "-m", "pytest", "--collect-only", "-q", "@tests/quick.txt"]

    done = subprocess.run(arguments, cwd=ROOT, capture_output=True, text=True)

    assert done.returncode == 0, done.stdout + done.stderr


def test_no_test_imports_from_the_benchmarks():
    an_import = re.compile(r"^\s*(from|import) benchmarks\b", re.MULTILINE)

    assert [file for file in (ROOT / "tests").rglob("*.py") if an_import.search(file.read_text())] == []
