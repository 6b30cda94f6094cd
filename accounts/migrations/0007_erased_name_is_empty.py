from typing import Any

from django.db import migrations

import accounts.fields


def empty_erased_names(apps: Any, schema_editor: Any) -> None:
    erased = apps.get_model("accounts", "Player").objects.filter(name="Former player").exclude(gone="")
    erased.update(name="", search_name="")


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0006_merged_into"),
    ]

    operations = [
        migrations.AlterField(
            model_name="player",
            name="name",
            field=accounts.fields.PlayerNameField(max_length=80),
        ),
        migrations.RunPython(empty_erased_names, migrations.RunPython.noop),
    ]
