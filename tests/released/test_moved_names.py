"""The old names in core/moved.py lead to the present ones, with a warning."""

import subprocess
import sys
from importlib import import_module
from pkgutil import resolve_name
from unittest.mock import patch

import pytest

from core.moved import MOVED, MOVED_TASKS
from rookery.celery import app
from tests.services import ROOT, environment

OLD_PROGRAM = """
import games.files.records
from games import files
from games.files.reading import read_records
from ratings.engine.rules import *
import sys

rows = b"played_at,first,second,result\\n2026-01-06,Ana,Ben,1-0\\n"
assert len(read_records(rows, games.files.records.Hints(), print)) == 1
assert play is rate_game and DAY == 24 * HOUR
assert not {"django", "rookery"} & set(sys.modules)
"""


def run_python(program, folder, python=sys.executable, **variables):
    env = environment(folder, PYTHONWARNINGS="", **variables)
    return subprocess.run([python, "-c", program], cwd=folder, env=env, capture_output=True, text=True)


def check_old_program(done):
    assert done.returncode == 0, done.stderr
    assert "<string>:4: DeprecationWarning: Rookery has moved games.files.reading.read_records" in done.stderr


@pytest.mark.parametrize(("old", "new"), MOVED.items())
def test_an_old_name_leads_to_the_present_one_and_warns_its_caller(old, new, recwarn):
    module_name, _, name = old.rpartition(".")
    module = import_module(module_name)

    assert getattr(module, name) is resolve_name(new)
    # A module that imports the name for its own use still has it, so nothing is forwarded.
    expected = (
        [] if name in vars(module) else [(DeprecationWarning, f"Rookery has moved {old} to {new}.", __file__)]
    )
    moves = [each for each in recwarn if "has moved" in str(each.message)]
    assert [(each.category, str(each.message), each.filename) for each in moves] == expected


def test_a_name_that_never_was_is_still_missing():
    assert not hasattr(import_module("transfers.merging"), "nothing")
    with pytest.raises(ModuleNotFoundError):
        import_module("games.files.nothing")


def test_an_old_name_in_the_projects_own_code_fails_a_test():
    with pytest.raises(DeprecationWarning):
        from games.adding import add_game  # noqa: F401


def test_an_old_program_runs_without_django(tmp_path):
    check_old_program(run_python(OLD_PROGRAM, tmp_path, PYTHONPATH=str(ROOT)))


@pytest.mark.parametrize("package", sorted({old.partition(".")[0] for old in MOVED}))
def test_each_package_forwards_its_old_modules_when_it_is_the_first_import(package, tmp_path):
    program = f"import {package}, sys; assert type(sys.meta_path[0]).__module__ == 'core.moved'"

    done = run_python(program, tmp_path, PYTHONPATH=str(ROOT))

    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(("old", "new"), MOVED_TASKS.items())
def test_an_old_task_runs_the_present_one_and_warns(old, new, caplog):
    with patch(new) as present, pytest.warns(DeprecationWarning, match=new):
        app.tasks[old].apply()

    present.assert_called_once_with()
    assert f"Rookery has moved {old} to {new}." in caplog.messages
