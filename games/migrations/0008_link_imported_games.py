"""Links each imported game to its import, so that undoing the import hides it."""

from typing import Any

from django.db import migrations


def link_games(apps: Any, editor: Any) -> None:
    games, statements = apps.get_model("games", "Game").objects, apps.get_model("games", "Statement").objects
    for batch in apps.get_model("games", "Import").objects.only("pk"):
        games.filter(pk__in=statements.filter(batch=batch, kind="import").values("game")).update(batch=batch)


class Migration(migrations.Migration):
    dependencies = [("games", "0007_staged_imports")]

    operations = [migrations.RunPython(link_games, migrations.RunPython.noop)]
