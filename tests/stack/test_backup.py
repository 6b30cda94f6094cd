import gzip

from tests.processes import run, serving, submit
from tests.services import environment


def tables(backup):
    return gzip.decompress(backup.read_bytes()).splitlines()


def test_a_running_sqlite_site_moves_to_postgresql_and_loses_nothing(database_url, tmp_path):
    first, second, new_home = tmp_path / "first.backup", tmp_path / "second.backup", tmp_path / "new"
    new_home.mkdir()
    with serving(tmp_path, "--demo") as site:
        marta = site.client()
        submit(marta, "/", "/demo/marta/")
        old = environment(tmp_path, ROOKERY_DATA_DIR=str(tmp_path / "data" / "demo" / str(site.port)))
        assert run("backup", first, env=old).returncode == 0
    (games := tmp_path / "games.csv").write_text("played_at")
    assert "not a Rookery backup" in run("backup", games, env=old).stderr
    assert games.read_text() == "played_at"
    assert run("backup", first, env=old).returncode == 0
    assert first.stat().st_mode & 0o077 == 0
    variables = {"DATABASE_URL": database_url}
    new = environment(new_home, **variables)

    second.write_bytes(first.read_bytes()[:-30])
    assert "damaged" in run("restore", second, env=new).stderr
    key_before = (new_home / "data" / "secret_key").read_text()
    restored = run("restore", first, env=new)

    assert restored.returncode == 0, restored.stderr
    assert [each.read_text() for each in new_home.glob("data/secret_key.until-*")] == [key_before]
    assert "in use" in run("restore", first, env=new).stderr
    assert run("backup", second, env=new).returncode == 0
    assert tables(second) == tables(first)
    with serving(new_home, **variables) as site:
        marta = site.client(cookies={"rookery": marta.cookies["rookery_demo"]})
        assert "Newt can play now" in submit(marta, "/c/made-up-rooks/members/new/", name="Newt").text
    assert run("verify_ratings", env=new).returncode == 0
