"""Old names work from the wheel, and old task names on a real worker."""

import pytest
import redis

from core.moved import MOVED_TASKS
from tests.processes import program, run
from tests.released import RELEASES
from tests.released.test_moved_names import OLD_PROGRAM, check_old_program, run_python
from tests.services import CELERY, Process, Redis, environment, eventually
from tests.stack.conftest import installed  # noqa: F401

IMPORT_OFFERED_NAMES = """
import json, os, pathlib, pkgutil, sys

offered = json.loads(pathlib.Path({file!r}).read_text())["python"]
names = [name for name in offered if "." not in name.partition(":")[2]]
django_free = [name for name in names if name.startswith(("ratings.engine", "games.files", "formats"))]
for name in django_free:
    pkgutil.resolve_name(name)
assert django_free and "django" not in sys.modules

import django
os.environ["DJANGO_SETTINGS_MODULE"] = "rookery.settings"
django.setup()
for name in names:
    pkgutil.resolve_name(name)
assert sys.modules["core.moved"].__file__.startswith(sys.prefix)
"""
SEND_OLD_TASKS = """
from rookery.celery import app
for name in {names}:
    app.send_task(name)
"""


def test_an_old_program_runs_from_the_wheel(installed, tmp_path):  # noqa: F811
    check_old_program(run_python(OLD_PROGRAM, tmp_path, installed / "python", PYTHONPATH=""))


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_the_wheel_has_every_offered_name_and_the_engine_needs_no_django(release, installed, tmp_path):  # noqa: F811
    script = IMPORT_OFFERED_NAMES.format(file=str(release / "offered.json"))

    done = run_python(script, tmp_path, installed / "python", PYTHONPATH="")

    assert done.returncode == 0, done.stderr


def test_a_worker_runs_messages_that_name_old_tasks(installed, tmp_path):  # noqa: F811
    program("redis-server", "redis-server")
    python, log = installed / "python", tmp_path / "worker.log"
    with Redis(tmp_path) as server, redis.from_url(server.url) as broker:
        env = environment(tmp_path, REDIS_URL=server.url, PYTHONWARNINGS="", PYTHONPATH="")
        assert run("migrate", env=env).returncode == 0
        sent = run_python(SEND_OLD_TASKS.format(names=[*MOVED_TASKS]), tmp_path, python, REDIS_URL=server.url)
        assert sent.returncode == 0, sent.stderr
        assert all(broker.llen(queue) for queue in ("celery", "long"))

        worker = [python, *CELERY[1:], "worker", "--concurrency", "1", "--loglevel", "INFO"]
        with Process(worker, log, env=env, cwd=tmp_path):
            eventually(lambda: log.read_text().count(" succeeded in ") == len(MOVED_TASKS))

    assert all(f"Rookery has moved {old} to {new}." in log.read_text() for old, new in MOVED_TASKS.items())
