from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("castles", "0005_copy_notices"),
        ("games", "0002_indexes"),
    ]

    operations = [
        migrations.AlterField(
            model_name="statement",
            name="kind",
            field=models.CharField(
                choices=[
                    ("report", "reported"),
                    ("confirm", "agreed"),
                    ("request", "asked for a correction"),
                    ("decline", "stood by the result"),
                    ("withdraw", "withdrew"),
                    ("revive", "took the game up again"),
                    ("referee", "named a referee"),
                    ("comment", "wrote"),
                    ("ruling", "ruled"),
                    ("correction", "corrected"),
                    ("import", "imported"),
                    ("match", "found this game in an imported file"),
                ],
                max_length=10,
            ),
        ),
        migrations.DeleteModel(
            name="Notice",
        ),
    ]
