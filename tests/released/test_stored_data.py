"""The database and the backup of each release open whole."""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from tests.processes import run
from tests.released import RELEASES
from tests.services import environment
from tests.stack.conftest import database_url, postgresql  # noqa: F401

COUNT_ROWS = """
import json
from django.apps import apps
models = apps.get_models(include_auto_created=True)
print(json.dumps({model._meta.db_table: model._base_manager.count() for model in models}))
"""
BOOKKEEPING_TABLES = {"django_migrations", "sqlite_sequence"}


def unpack_database(release, path):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.decompress((release / "database.sqlite3.gz").read_bytes()))
    return path


def count_rows(path):
    """Return the number of rows in each table of an SQLite database."""
    with closing(sqlite3.connect(path)) as database:
        tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        return {
            table: database.execute(f"SELECT COUNT(*) FROM {table}").fetchone()[0]
            for table in tables - BOOKKEEPING_TABLES
        }


def read_backup(path):
    """Return a backup's migrations, and each table's columns and rows."""
    header, *lines, _end = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    tables = {}
    for line in lines:
        if isinstance(line, dict):
            rows = tables[line["table"]] = [line["columns"]]
        else:
            rows.append(line)
    return header["migrations"], tables


def run_script(script, env):
    """Run Python code in the installation, and return the JSON that it prints."""
    done = run("shell", "--no-imports", "--command", script, env=env)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    "way",
    [
        "database",
        "backup",
        "backup into PostgreSQL",
        "backup into migrated SQLite",
        "backup into migrated PostgreSQL",
    ],
)
@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_a_releases_data_opens_whole(release, way, tmp_path, request):
    expected = json.loads((release / "expected.json").read_text())
    variables = {"DATABASE_URL": request.getfixturevalue("database_url")} if "PostgreSQL" in way else {}
    env = environment(tmp_path, **variables)
    if way == "database":
        unpack_database(release, tmp_path / "data" / "rookery.sqlite3")
    else:
        if "migrated" in way:
            assert run("migrate", env=env).returncode == 0
        restored = run("restore", release / "backup.gz", env=env)
        assert restored.returncode == 0, restored.stderr

    lines = (release / "ratings.csv").read_text().splitlines()
    ratings = [line for line in lines if line.partition(",")[0] not in expected["no_longer_rated"]]
    assert run("export_ratings", env=env).stdout.splitlines() == ratings

    before = count_rows(unpack_database(release, tmp_path / "released.sqlite3"))
    after = run_script(COUNT_ROWS, env)
    kept = {table: after.get(expected["moved_tables"].get(table, table), 0) for table in before}
    lost = {table: count - kept[table] for table, count in before.items() if kept[table] < count}
    assert lost == {table: each["rows"] for table, each in expected["deleted_rows"].items()}

    assert run_script((release / "after_upgrade.py").read_text(), env) == expected["after_upgrade"]
    assert run("verify_ratings", env=env).returncode == 0


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_a_backup_before_the_upgrade_leaves_the_database_alone_and_is_the_releases_own(release, tmp_path):
    database = unpack_database(release, tmp_path / "data" / "rookery.sqlite3")
    before = count_rows(database)

    done = run("backup", tmp_path / "backup", env=environment(tmp_path))

    assert done.returncode == 0, done.stderr
    assert count_rows(database) == before
    assert read_backup(tmp_path / "backup") == read_backup(release / "backup.gz")
