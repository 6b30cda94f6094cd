from typing import Any

from django.db import migrations, models


def store_reasons_as_codes(apps: Any, schema_editor: Any) -> None:
    statements = apps.get_model("games", "Statement")
    for code, text in statements._meta.get_field("standard_reason").choices:
        statements.objects.filter(reason=text).update(reason="", standard_reason=code)


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0005_undated_rows_and_uploads"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="speed",
            field=models.CharField(
                blank=True,
                choices=[("blitz", "blitz"), ("rapid", "rapid"), ("slow", "slow")],
                default="",
                help_text="It changes nothing in the rating.",
                max_length=5,
            ),
        ),
        migrations.AddField(
            model_name="statement",
            name="speed",
            field=models.CharField(
                blank=True,
                choices=[("blitz", "blitz"), ("rapid", "rapid"), ("slow", "slow")],
                default="",
                help_text="It changes nothing in the rating.",
                max_length=5,
            ),
        ),
        migrations.AddField(
            model_name="statement",
            name="standard_reason",
            field=models.CharField(
                blank=True,
                choices=[
                    ("as_asked", "As the player asked."),
                    ("both_names", "It was entered under both names."),
                    ("maybe_both_names", "It looks like a game that was entered under both names."),
                    ("merge_undone", "The merge was undone."),
                ],
                max_length=20,
            ),
        ),
        migrations.RunPython(store_reasons_as_codes, migrations.RunPython.noop),
    ]
