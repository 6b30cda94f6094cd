"""docker-compose.yml without Docker: its own commands, variables and health checks, as plain processes.

Only the addresses and the volumes' folders are changed. Rookery is installed from its wheel, as in the image.
"""

import os
import re
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
import redis
import yaml

from tests.club import PASSWORD
from tests.processes import program
from tests.services import ROOT, Process, environment, eventually, find, free_port, postgresql

LASTING = "redis", "web", "worker", "long-worker", "beat"


def read_services(folder, variables):
    """As Compose itself reads and checks the file."""
    (settings := folder / ".env").write_text(variables)
    command = [program("docker-compose", "docker-compose"), "--env-file", settings, "config"]
    done = subprocess.run(command, cwd=ROOT, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout)["services"]


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    return read_services(tmp_path_factory.mktemp("compose"), "ROOKERY_URL=https://ratings.example")


class Machine:
    def __init__(self, services, programs, folder):
        self.services, self.programs, self.folder, self.web = services, programs, folder, free_port()
        self.changes = {
            "db:5432": "127.0.0.1:5432",
            "redis:6379": "127.0.0.1:6379",
            "0.0.0.0": "127.0.0.1",
            "$$": "$",
        }
        self.local = {"/data": f"{folder}/data", "/secrets": f"{folder}/secrets", "8000": str(self.web)}
        self.local["6379"] = str(free_port())

    def here(self, text):
        for old, new in self.changes.items():
            text = text.replace(old, new)
        return re.sub(
            "|".join(rf"(?<!\w){old}\b" for old in self.local), lambda found: self.local[found[0]], text
        )

    def env(self, name):
        variables = {
            key: self.here(value) for key, value in self.services[name].get("environment", {}).items()
        }
        path = os.pathsep.join([str(self.programs), str(Path(find("initdb")).parent), os.environ["PATH"]])
        return environment(self.folder, **variables, PATH=path)

    def command(self, name):
        on_loopback = ["--bind", "127.0.0.1"] if name == "redis" else []
        return [*map(self.here, self.services[name]["command"]), *on_loopback]

    def run(self, name, command=None):
        return subprocess.run(
            command or self.command(name), env=self.env(name), cwd=self.folder, capture_output=True, text=True
        )

    def start(self, name):
        return Process(self.command(name), self.folder / f"{name}.log", env=self.env(name), cwd=self.folder)

    def is_healthy(self, name):
        kind, *words = map(self.here, self.services[name]["healthcheck"]["test"])
        return self.run(name, words if kind == "CMD" else ["sh", "-c", *words]).returncode == 0


def test_the_services_start_in_order_from_an_image_that_is_not_root(services):
    for name in LASTING[1:]:
        assert services[name]["depends_on"]["migrate"]["condition"] == "service_completed_successfully"
    assert services["migrate"]["depends_on"]["db"]["condition"] == "service_healthy"
    assert [name for name, each in services.items() if "ports" in each] == ["web"]
    dockerfile = (ROOT / "Dockerfile").read_text()
    assert re.findall(r"^USER (\S+)", dockerfile, re.MULTILINE) == ["1000"]


def test_web_can_be_scaled_over_a_range_of_ports(tmp_path):
    web = read_services(tmp_path, "ROOKERY_PORT=8000-8002")["web"]
    # One mapping, from which each container takes a free port. Compose 1 and 2 print it differently.
    (mapping,) = web["ports"]
    if isinstance(mapping, dict):
        mapping = "{host_ip}:{published}:{target}/{protocol}".format(**mapping)
    assert mapping == "127.0.0.1:8000-8002:8000/tcp"
    assert "container_name" not in web


def test_its_commands_make_a_working_site(services, installed):
    program("initdb", "postgresql"), program("redis-server", "redis-server")
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        machine = Machine(services, installed, folder := Path(name))
        # PostgreSQL may run as another user.
        folder.chmod(0o755)
        (folder / "secrets").mkdir()
        assert machine.run("secrets").returncode == 0
        password_file = Path(machine.env("db")["POSTGRES_PASSWORD_FILE"])
        password = password_file.read_text()
        machine.run("secrets")
        assert len(password) > 60
        assert password_file.read_text() == password

        user = services["db"]["environment"]["POSTGRES_USER"]
        initdb = "-U", user, "--pwfile", str(password_file), "--auth-host=scram-sha-256", "--auth-local=trust"
        database = stack.enter_context(postgresql(*services["db"]["command"][1:], initdb=initdb))
        database.run("createdb", "-h", str(database.folder), "-p", str(database.port), "-U", user, user)
        machine.local["5432"] = str(database.port)
        assert machine.is_healthy("db")
        migrated = machine.run("migrate")
        assert migrated.returncode == 0, migrated.stderr
        checked = machine.run("web", ["rookery", "check", "--deploy", "--fail-level", "DEBUG"])
        assert "no issues (0 silenced)" in checked.stdout, checked.stderr

        assert not any(map(machine.is_healthy, ("redis", "web", "beat")))
        running = {each: stack.enter_context(machine.start(each)) for each in LASTING}
        for each in LASTING:
            eventually(lambda each=each: machine.is_healthy(each))
        with redis.from_url(machine.env("web")["REDIS_URL"]) as cache:
            assert cache.config_get("save", "appendonly") == {"save": "", "appendonly": "no"}
        # However long its work takes, a confirmation does not wait for it.
        running["long-worker"].kill()

        site = httpx.Client(base_url=f"http://127.0.0.1:{machine.web}", trust_env=False, timeout=30)
        assert site.get("/").headers["Location"].startswith("https://")
        site.headers.update({"Host": "ratings.example", "X-Forwarded-Proto": "https"})
        assert "max-age" in site.get("/").headers["Strict-Transport-Security"]
        assert "https://ratings.example/setup/" in (folder / "web.log").read_text()
        signed_up = site.post(
            "/api/v1/auth/sign-up/", json={"name": "Olga", "username": "olga", "password": PASSWORD}
        )
        site.headers["Authorization"] = f"Bearer {signed_up.json()['token']}"
        site.post("/api/v1/castles/", json={"name": "Rooks"})
        first, second = (
            site.post("/api/v1/castles/rooks/members/", json={"name": each}).json()["player"]["id"]
            for each in "AB"
        )
        game = site.post(
            "/api/v1/games/", json={"castle": "rooks", "first": first, "second": second, "result": "1-0"}
        )
        eventually(lambda: site.get(f"/api/v1/games/{game.json()['id']}/").json()["counting"] == "counted")
        assert site.get("/healthz").json()["status"] == "ok"

        # As with --scale: a repeat that reaches another web service gets the first one's answer.
        machine.local["8000"] = str(second_port := free_port())
        with machine.start("web"):
            eventually(lambda: machine.is_healthy("web"))
            csrf = "a" * 32
            form = {"name": "Zoe", "username": "zoe", "password1": PASSWORD, "form_key": "1"}
            headers = {
                "Cookie": f"csrftoken={csrf}",
                "X-CSRFToken": csrf,
                "Origin": "https://ratings.example",
            }
            answers = [
                site.post(f"http://127.0.0.1:{port}/sign-up/", data=form, headers=headers)
                for port in (machine.web, second_port)
            ]
        assert answers[0].cookies["rookery"] == answers[1].cookies["rookery"]

        assert machine.run("web", ["sh", "-c", "rookery backup - > today.backup"]).returncode == 0
        database.run("createdb", "-h", str(database.folder), "-p", str(database.port), "-U", user, "rookery2")
        restore = 'DATABASE_URL="$DATABASE_URL"2 rookery restore - < today.backup'
        assert "Castles: 1. Players: 4. Games: 1." in machine.run("migrate", ["sh", "-c", restore]).stdout

        database.kill()
        refused, metrics = site.get("/api/v1/me/"), site.get("/metrics")
        database.start()
        assert (refused.status_code, refused.json()["code"]) == (503, "unavailable")
        assert "\nrookery_database_up 0" in metrics.text
