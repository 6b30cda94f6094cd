import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0006_merged_into"),
        ("transfers", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="merge",
            name="proposed_by",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="accounts.player",
            ),
        ),
        migrations.AddField(
            model_name="merge",
            name="same_games",
            field=models.JSONField(default=list),
        ),
    ]
