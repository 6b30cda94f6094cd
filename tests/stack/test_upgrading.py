from tests.processes import run, serving
from tests.services import environment

OLD_DATA = """
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from accounts.models import User

apps = "accounts", "castles", "ratings", "games", "nights", "transfers", "sessions"
firsts = [(app, "0001_initial") for app in apps]
old = MigrationExecutor(connection).migrate(firsts).apps
user = old.get_model("accounts", "User").objects.create(username="guest", password="!")
old.get_model("accounts", "Player").objects.create(user=user, name="Old Hand")
old.get_model("ratings", "Pool").objects.create(discipline="chess", constants={"start_rating": 1400})
session = SessionStore()
session.update({
    "_auth_user_id": str(user.pk),
    "_auth_user_backend": "allauth.account.auth_backends.AuthenticationBackend",
    "_auth_user_hash": User(password="!").get_session_auth_hash(),
})
session.create()
print(session.session_key)
"""


def test_the_first_schema_opens_with_its_guests_signed_in_and_its_constants_kept(tmp_path, write):
    env = environment(tmp_path)
    made = run("shell", "--no-imports", "--command", OLD_DATA, env=env)
    assert made.returncode == 0, made.stderr
    with serving(tmp_path) as site:
        assert "Old Hand" in site.client(cookies={"rookery": made.stdout.strip()}).get("/settings/").text
    run(
        "import_results",
        write("played_at,first,second,result\n2024-01-01,A,B,1/2-1/2"),
        "--castle",
        "c",
        "--create",
        env=env,
    )
    assert "A,chess,1400.000" in run("export_ratings", env=env).stdout
