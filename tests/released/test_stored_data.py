"""The database and the backup of each release open whole."""

import gzip
import json

import pytest

from tests.processes import run
from tests.released import RELEASES
from tests.services import environment
from tests.stack.conftest import database_url, postgresql  # noqa: F401


@pytest.mark.parametrize("way", ["database", "backup", "backup into PostgreSQL"])
@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_a_releases_data_opens_whole(release, way, tmp_path, request):
    expected = json.loads((release / "expected.json").read_text())
    variables = {"DATABASE_URL": request.getfixturevalue("database_url")} if "PostgreSQL" in way else {}
    env = environment(tmp_path, **variables)
    if way == "database":
        (tmp_path / "data").mkdir()
        stored = gzip.decompress((release / "database.sqlite3.gz").read_bytes())
        (tmp_path / "data" / "rookery.sqlite3").write_bytes(stored)
    else:
        restored = run("restore", release / "backup.gz", env=env)
        assert restored.returncode == 0, restored.stderr

    lines = (release / "ratings.csv").read_text().splitlines()
    ratings = [line for line in lines if line.partition(",")[0] not in expected["no_longer_rated"]]
    assert run("export_ratings", env=env).stdout.splitlines() == ratings
    looked = run("shell", "--no-imports", "--command", (release / "after_upgrade.py").read_text(), env=env)
    assert looked.returncode == 0, looked.stderr
    assert json.loads(looked.stdout) == expected["after_upgrade"]
    assert run("verify_ratings", env=env).returncode == 0
