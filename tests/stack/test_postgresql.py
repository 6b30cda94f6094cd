"""Runs the tests marked `both_databases` again on PostgreSQL."""

import subprocess
import sys

import pytest

from tests.services import ROOT, environment

# These folders run separately from the rest, so that several test processes can share the work.
_SEPARATE_FOLDERS = "tests/product", "tests/people", "tests/transfers"


@pytest.mark.parametrize("part", [*_SEPARATE_FOLDERS, "the rest"])
def test_the_marked_tests_pass_on_postgresql_too(postgresql, tmp_path, part):
    chosen = [part] if part in _SEPARATE_FOLDERS else [f"--ignore={each}" for each in _SEPARATE_FOLDERS]
    env = environment(tmp_path, ROOKERY_TEST_DATABASE_URL=f"{postgresql}/rookery")
    arguments = [sys.executable, "-m", "pytest", "-q", "-m", "both_databases", "-p", "no:cacheprovider"]

    done = subprocess.run(
        [*arguments, *chosen, f"--basetemp={tmp_path}/tests"],
        cwd=ROOT,
        env=env,
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stdout[-8000:] + done.stderr
