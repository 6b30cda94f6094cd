import sys
from contextlib import contextmanager

import psycopg

from tests.club import PASSWORD
from tests.processes import environment, eventually, free_port, listens, program, run, running, serving


@contextmanager
def redis(folder, port):
    arguments = [
        program("redis-server", "redis-server"),
        "--port",
        str(port),
        "--bind",
        "127.0.0.1",
        "--save",
        "",
    ]
    with running(arguments, folder / "redis.log", cwd=folder):
        eventually(lambda: listens(port))
        yield


def celery(folder, variables, *arguments):
    command = [sys.executable, "-m", "celery", "-A", "rookery", *arguments]
    return running(command, folder / "celery.log", env=environment(folder, **variables), cwd=folder)


def test_a_real_worker_rates_and_a_dead_redis_loses_nothing(postgresql, tmp_path):
    with psycopg.connect(postgresql, autocommit=True) as admin:
        admin.execute("CREATE DATABASE hosted")
    port = free_port()
    variables = {"DATABASE_URL": f"{postgresql}/hosted", "REDIS_URL": f"redis://127.0.0.1:{port}/0"}

    with serving(tmp_path, **variables) as site:
        with redis(tmp_path, port):
            details = {"name": "Olga", "username": "olga", "password": PASSWORD}
            token = site.client().post("/api/v1/auth/sign-up/", json=details).json()["token"]
            olga = site.client(headers={"Authorization": f"Bearer {token}"})
            olga.post("/api/v1/castles/", json={"name": "Rooks"})
            pat, quin = (
                olga.post("/api/v1/castles/rooks/members/", json={"name": name}).json()["player"]["id"]
                for name in ("Pat", "Quin")
            )
            new_game = {"castle": "rooks", "first": pat, "second": quin, "result": "1-0"}
            game = olga.post("/api/v1/games/", json=new_game).json()
            path = f"/api/v1/games/{game['id']}/"
            assert game["counting"] == "pending"

            with celery(tmp_path, variables, "worker", "--concurrency", "1"):
                eventually(lambda: olga.get(path).json()["counting"] == "counted")

        corrected = olga.post(f"{path}rule/", json={"result": "0-1", "reason": "Misread"})
        assert (corrected.status_code, corrected.json()["counting"]) == (200, "pending")

        with redis(tmp_path, port), celery(tmp_path, variables, "worker", "--beat", "--concurrency", "1"):
            eventually(lambda: olga.get(path).json()["counting"] == "counted")

    env = environment(tmp_path, **variables)
    assert run("export_ratings", env=env).stdout.splitlines()[1].startswith("Quin,chess,1662.212")
    assert run("verify_ratings", env=env).returncode == 0
    assert not (tmp_path / "data" / "rookery.sqlite3").exists()
