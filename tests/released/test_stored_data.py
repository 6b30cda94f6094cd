"""What each release stored opens whole. A new release adds a folder with its own database and backup."""

import gzip
import json
from pathlib import Path

import pytest

from tests.processes import run
from tests.services import environment
from tests.stack.conftest import database_url, postgresql  # noqa: F401

FIRST = Path(__file__).parent / "5c87387"
LOOK_AND_UNDO = """
import json
from accounts.models import Player
from castles.models import Castle, Delivery, Notice
from games.models import Game
from games.tasks import rebuild_owed
from people.merging import undo_merge
from ratings.models import Rating

def games():
    rated = Rating.objects.filter(player__name__in=["Kept", "Twin", "Triplet"], games__gt=0)
    return dict(rated.values_list("player__name", "games"))

rebuild_owed()
castle = Castle.objects.order_by("pk").first()
found = {
    "games": Game.objects.count(),
    "notices": [Notice.objects.filter(game__isnull=False).count(), Delivery.objects.count()],
    "gone": dict(Player.objects.exclude(gone="").values_list("name", "gone")),
    "namesakes": list(Player.objects.filter(has_namesake=True).values_list("name", flat=True)),
    "merged": games(),
}
for merge in castle.merges.all():
    undo_merge(actor=castle.memberships.organizers().first().player, castle=castle, merge_id=merge.pk)
found["undone"] = games()
found["back"] = castle.memberships.admitted().filter(player__name__in=["Twin", "Triplet"]).count()
Notice.objects.create(to=Player.objects.first(), kind="membership", outcome="admitted")
print(json.dumps(found))
"""


@pytest.mark.parametrize("way", ["database", "backup", "backup into PostgreSQL"])
def test_the_first_releases_data_opens_whole_and_its_stray_game_is_mended(way, tmp_path, request):
    variables = {"DATABASE_URL": request.getfixturevalue("database_url")} if "PostgreSQL" in way else {}
    env = environment(tmp_path, **variables)
    if way == "database":
        (tmp_path / "data").mkdir()
        stored = gzip.decompress((FIRST / "database.sqlite3.gz").read_bytes())
        (tmp_path / "data" / "rookery.sqlite3").write_bytes(stored)
    else:
        restored = run("restore", FIRST / "backup.gz", env=env)
        assert restored.returncode == 0, restored.stderr

    # Twin was merged away, and had a rating only through the stray game.
    released = [
        line for line in (FIRST / "ratings.csv").read_text().splitlines() if not line.startswith("Twin,")
    ]
    assert run("export_ratings", env=env).stdout.splitlines() == released
    looked = run("shell", "--no-imports", "--command", LOOK_AND_UNDO, env=env)
    assert looked.returncode == 0, looked.stderr
    assert json.loads(looked.stdout) == {
        "games": 387,
        "notices": [9, 1],
        "gone": {"Twin": "merged", "Triplet": "merged", "Former player": "erased"},
        "namesakes": ["Rival", "Rival"],
        "merged": {"Kept": 4},
        "undone": {"Kept": 1, "Twin": 2, "Triplet": 1},
        "back": 2,
    }
    assert run("verify_ratings", env=env).returncode == 0
