from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_indexes"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="gone",
            field=models.CharField(
                blank=True, choices=[("erased", "Erased"), ("merged", "Merged")], max_length=10
            ),
        ),
        migrations.AddField(
            model_name="player",
            name="has_namesake",
            field=models.BooleanField(default=False, editable=False),
        ),
    ]
