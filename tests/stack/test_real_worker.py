import sys

import redis as client

from rookery.celery import MOST_WAKE_UPS
from tests.club import PASSWORD
from tests.processes import program, run, serving
from tests.services import CELERY, Process, Redis, environment, eventually


def celery(folder, variables, *arguments):
    return Process(
        [*CELERY, *arguments], folder / "celery.log", env=environment(folder, **variables), cwd=folder
    )


def test_a_real_worker_rates_and_a_dead_redis_loses_nothing(database_url, tmp_path):
    program("redis-server", "redis-server")
    redis = Redis(tmp_path)
    variables = {"DATABASE_URL": database_url, "REDIS_URL": redis.url}
    with serving(tmp_path, **variables) as site:
        with redis:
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
        health = olga.get("/healthz")
        assert (health.status_code, health.json()["status"], health.json()["broker"]) == (
            200,
            "degraded",
            False,
        )
        assert "rookery_broker_up 0.0" in olga.get("/metrics").text
        assert (
            site.client()
            .post("/api/v1/auth/sign-in/", json={"username": "olga", "password": PASSWORD})
            .status_code
            == 201
        )

        with redis, celery(tmp_path, variables, "worker", "--beat", "--concurrency", "1"):
            eventually(lambda: olga.get(path).json()["counting"] == "counted")

    env = environment(tmp_path, **variables)
    assert run("export_ratings", env=env).stdout.splitlines()[1].startswith("Quin,chess,1662.212")
    assert run("verify_ratings", env=env).returncode == 0
    assert not (tmp_path / "data" / "rookery.sqlite3").exists()


SEND_WAKE_UPS = """
import django, rookery
django.setup()
from ratings import tasks
for _ in range({count}):
    tasks.apply_changes.delay(), tasks.apply_all_changes.delay()
"""


def test_wake_ups_do_not_pile_up_while_no_worker_runs(tmp_path):
    program("redis-server", "redis-server")
    with Redis(tmp_path) as redis, client.from_url(redis.url) as broker:
        variables = {"REDIS_URL": redis.url}
        script = SEND_WAKE_UPS.format(count=MOST_WAKE_UPS + 200)
        sent = run("-c", script, env=environment(tmp_path, **variables), launcher=[sys.executable])
        assert sent.returncode == 0, sent.stderr
        assert [broker.llen(queue) for queue in ("celery", "long")] == [MOST_WAKE_UPS] * 2
        assert sum(broker.memory_usage(key, samples=0) for key in broker.scan_iter()) < 3_000_000

        oldest = broker.lindex("long", -1)
        with celery(tmp_path, variables, "beat"):
            eventually(lambda: broker.lindex("long", -1) != oldest)
        assert broker.llen("long") <= MOST_WAKE_UPS + 1
