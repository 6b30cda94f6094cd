from collections import defaultdict
from datetime import timedelta
from typing import Any

from django.core.management.color import no_style
from django.db import migrations


def copy_notices(apps: Any, editor: Any) -> None:
    """From the table of `games`. They keep their ids, which programs use to mark them as seen."""
    editor.execute(
        "INSERT INTO castles_notice (id, to_id, kind, outcome, game_id, castle_id, discipline, at, is_seen) "
        "SELECT n.id, n.to_id, n.kind, '', n.game_id, g.castle_id, g.discipline, n.at, n.is_seen "
        "FROM games_notice n JOIN games_game g ON g.id = n.game_id"
    )
    for statement in editor.connection.ops.sequence_reset_sql(
        no_style(), [apps.get_model("castles", "Notice")]
    ):
        editor.execute(statement)
    delivery = apps.get_model("castles", "Delivery")
    for pk, at in apps.get_model("games", "Notice").objects.filter(owes_mail=True).values_list("pk", "at"):
        delivery.objects.create(notice_id=pk, channel="mail", due_at=at + timedelta(minutes=10))


def mark_erased_and_namesakes(apps: Any, editor: Any) -> None:
    players = apps.get_model("accounts", "Player").objects
    erased = players.filter(name="Former player", user=None, guardian=None)
    erased.exclude(memberships__status="admitted").update(gone="erased")
    sharing = defaultdict(list)
    places = players.filter(gone="", memberships__joined_at__isnull=False)
    for player_id, name, castle_id in places.values_list("pk", "name", "memberships__castle"):
        sharing[castle_id, name.casefold()].append(player_id)
    for ids in sharing.values():
        if len(ids) > 1:
            players.filter(pk__in=ids).update(has_namesake=True)


class Migration(migrations.Migration):
    dependencies = [("castles", "0004_notices")]

    operations = [
        migrations.RunPython(copy_notices, migrations.RunPython.noop),
        migrations.RunPython(mark_erased_and_namesakes, migrations.RunPython.noop),
    ]
