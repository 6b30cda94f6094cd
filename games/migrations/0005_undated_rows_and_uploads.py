from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0005_gone_and_namesakes"),
        ("games", "0004_imported_name_keys"),
    ]

    operations = [
        migrations.AddField(
            model_name="import",
            name="upload_id",
            field=models.BigIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="statement",
            name="is_undated",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddIndex(
            model_name="statement",
            index=models.Index(
                condition=models.Q(("is_open", True)), fields=["batch"], name="awaiting_in_import"
            ),
        ),
    ]
