from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ratings", "0002_rebuilds"),
    ]

    operations = [
        migrations.AlterField(
            model_name="adjustment",
            name="cause",
            field=models.CharField(
                choices=[
                    ("entered", "An earlier game of yours was confirmed late"),
                    ("corrected", "A game of yours was corrected"),
                    ("voided", "A game of yours was voided"),
                    ("level", "Your starting level was changed"),
                    ("imported", "Earlier games of yours were imported"),
                    ("reset", "A rank reset of yours was approved or cancelled"),
                    ("undone", "An import that held games of yours was undone"),
                    ("merged", "A duplicate of your player was merged, or taken out again"),
                    ("knock_on", "A change to other players' earlier results reached you"),
                    ("rebuilt", "The host recalculated all ratings"),
                    ("calibrated", "The host tuned the rating to the games played here"),
                    ("restored", "The host undid a tuning of the rating"),
                    ("suspension", "The host withdrew a Castle's games from the ratings, or put them back"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="owedrebuild",
            name="cause",
            field=models.CharField(
                choices=[
                    ("entered", "An earlier game of yours was confirmed late"),
                    ("corrected", "A game of yours was corrected"),
                    ("voided", "A game of yours was voided"),
                    ("level", "Your starting level was changed"),
                    ("imported", "Earlier games of yours were imported"),
                    ("reset", "A rank reset of yours was approved or cancelled"),
                    ("undone", "An import that held games of yours was undone"),
                    ("merged", "A duplicate of your player was merged, or taken out again"),
                    ("knock_on", "A change to other players' earlier results reached you"),
                    ("rebuilt", "The host recalculated all ratings"),
                    ("calibrated", "The host tuned the rating to the games played here"),
                    ("restored", "The host undid a tuning of the rating"),
                    ("suspension", "The host withdrew a Castle's games from the ratings, or put them back"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="pendingchange",
            name="cause",
            field=models.CharField(
                choices=[
                    ("entered", "An earlier game of yours was confirmed late"),
                    ("corrected", "A game of yours was corrected"),
                    ("voided", "A game of yours was voided"),
                    ("level", "Your starting level was changed"),
                    ("imported", "Earlier games of yours were imported"),
                    ("reset", "A rank reset of yours was approved or cancelled"),
                    ("undone", "An import that held games of yours was undone"),
                    ("merged", "A duplicate of your player was merged, or taken out again"),
                    ("knock_on", "A change to other players' earlier results reached you"),
                    ("rebuilt", "The host recalculated all ratings"),
                    ("calibrated", "The host tuned the rating to the games played here"),
                    ("restored", "The host undid a tuning of the rating"),
                    ("suspension", "The host withdrew a Castle's games from the ratings, or put them back"),
                ],
                max_length=10,
            ),
        ),
    ]
