from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0003_comments"),
    ]

    operations = [
        migrations.AddField(
            model_name="statement",
            name="first_name_key",
            field=models.CharField(blank=True, db_default="", default="", max_length=64),
        ),
        migrations.AddField(
            model_name="statement",
            name="second_name_key",
            field=models.CharField(blank=True, db_default="", default="", max_length=64),
        ),
    ]
