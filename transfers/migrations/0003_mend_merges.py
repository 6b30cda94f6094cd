"""Brings the merges of the first release into today's form, and mends the games that they left behind."""

from typing import Any

from django.db import migrations
from django.db.models import Q

_COLUMNS = {"Game": ["first", "second"], "Statement": ["first", "second", "player", "by"]}
_STRICTEST_FIRST = ["only_me", "castles", "public"]


def mend_merges(apps: Any, editor: Any) -> None:
    merges = apps.get_model("transfers", "Merge").objects
    # Oldest first, so that what a merge moves here is moved on by a later merge of its kept player.
    for merge in merges.filter(moved__isnull=False).order_by("pk"):
        merge.refresh_from_db()
        kept, duplicate, old = merge.kept, merge.duplicate, merge.moved
        rows = _move_stray_games(apps, kept, duplicate)
        # An undo moves these by game, whichever side the player has.
        rows["games.Game.first"] = [*old["games"], *rows.get("games.Game.first", [])]
        rows["games.ImportedName.player"] = old["names"]
        for label, theirs, field in (
            ("transfers.Merge.kept", merges.filter(kept=duplicate, moved__isnull=False), "kept"),
            ("accounts.Player.merged_into", type(kept).objects.filter(merged_into=duplicate), "merged_into"),
        ):
            rows[label] = list(theirs.values_list("pk", flat=True))
            theirs.update(**{field: kept})

        memberships = apps.get_model("castles", "Membership").objects.filter(
            player=duplicate, castle=merge.castle
        )
        as_admitted = {
            "castle": merge.castle_id,
            "player": duplicate.pk,
            "status": "admitted",
            "joined_at": old["joined_at"],
        }
        deleted = [
            {
                "model": "castles.membership",
                "pk": each.pk,
                "fields": {**as_admitted, "is_junior": each.is_junior},
            }
            for each in memberships
        ]
        memberships.delete()

        merge.moved = {
            "rows": rows,
            "deleted": deleted,
            "levels": old["levels"],
            "guardian": duplicate.guardian_id,
        }
        merge.save()
        kept.privacy = min(kept.privacy, duplicate.privacy, key=_STRICTEST_FIRST.index)
        kept.save()
        duplicate.gone, duplicate.merged_into, duplicate.guardian = "merged", kept, None
        duplicate.save()


def _move_stray_games(apps: Any, kept: Any, duplicate: Any) -> dict[str, list[int]]:
    """Those that were entered while the merge ran. Returns the ids that moved, by column."""
    games = apps.get_model("games", "Game").objects
    # One between the two cannot move. `verify_ratings` names it.
    strays = games.filter(Q(first=duplicate) | Q(second=duplicate)).exclude(first=kept).exclude(second=kept)
    ids = list(strays.values_list("pk", flat=True))
    for discipline in set(strays.filter(status="confirmed").values_list("discipline", flat=True)):
        apps.get_model("ratings", "OwedRebuild").objects.get_or_create(discipline=discipline, cause="merged")
    for change in apps.get_model("ratings", "PendingChange").objects.filter(
        game_id__in=ids, game__isnull=False
    ):
        for side in "first_id", "second_id":
            if change.game[side] == duplicate.pk:
                change.game[side] = kept.pk
        change.save()

    moved = {}
    for model, columns in _COLUMNS.items():
        rows = apps.get_model("games", model).objects.filter(
            **{"pk__in" if model == "Game" else "game__in": ids}
        )
        for column in columns:
            theirs = rows.filter(**{column: duplicate})
            moved[f"games.{model}.{column}"] = list(theirs.values_list("pk", flat=True))
            theirs.update(**{column: kept})
    return moved


class Migration(migrations.Migration):
    dependencies = [
        ("transfers", "0002_merge_answers"),
        ("castles", "0005_copy_notices"),
        ("ratings", "0003_undone_imports"),
    ]

    operations = [migrations.RunPython(mend_merges, migrations.RunPython.noop)]
