import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import ratings.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("castles", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Pool",
            fields=[
                (
                    "discipline",
                    models.CharField(
                        choices=[("chess", "Chess"), ("go", "Go"), ("shogi", "Shogi")],
                        max_length=10,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("constants", models.JSONField(default=ratings.models.default_constants)),
            ],
        ),
        migrations.CreateModel(
            name="Adjustment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "discipline",
                    models.CharField(
                        choices=[("chess", "Chess"), ("go", "Go"), ("shogi", "Shogi")], max_length=10
                    ),
                ),
                (
                    "cause",
                    models.CharField(
                        choices=[
                            ("entered", "An earlier game of yours was confirmed late"),
                            ("corrected", "A game of yours was corrected"),
                            ("voided", "A game of yours was voided"),
                            ("level", "Your starting level was changed"),
                            ("imported", "Earlier games of yours were imported"),
                            ("reset", "A rank reset of yours was approved or cancelled"),
                            ("merged", "A duplicate of your player was merged, or taken out again"),
                            ("knock_on", "A change to other players' earlier results reached you"),
                            ("rebuilt", "The host recalculated all ratings"),
                        ],
                        max_length=10,
                    ),
                ),
                ("change", models.IntegerField()),
                ("game_id", models.BigIntegerField(blank=True, null=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="adjustments",
                        to="accounts.player",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "discipline",
                    models.CharField(
                        choices=[("chess", "Chess"), ("go", "Go"), ("shogi", "Shogi")], max_length=10
                    ),
                ),
                ("at", models.BigIntegerField()),
                ("game_id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("first_id", models.BigIntegerField()),
                ("second_id", models.BigIntegerField()),
                ("score", models.FloatField()),
                ("colours_known", models.BooleanField()),
                ("handicap", models.CharField(blank=True, max_length=20)),
                ("komi", models.FloatField(null=True)),
                ("board_size", models.PositiveSmallIntegerField(null=True)),
                ("castle_id", models.BigIntegerField()),
                ("event", models.TextField()),
                ("restart", models.FloatField(null=True)),
                ("first_rating", models.FloatField(null=True)),
                ("first_deviation", models.FloatField(null=True)),
                ("first_volatility", models.FloatField(null=True)),
                ("first_games", models.IntegerField(null=True)),
                ("first_settled", models.BooleanField(null=True)),
                ("first_before", models.FloatField(null=True)),
                ("second_rating", models.FloatField(null=True)),
                ("second_deviation", models.FloatField(null=True)),
                ("second_volatility", models.FloatField(null=True)),
                ("second_games", models.IntegerField(null=True)),
                ("second_settled", models.BooleanField(null=True)),
                ("second_before", models.FloatField(null=True)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["first_id", "at", "game_id"], name="entries_of_first"),
                    models.Index(fields=["second_id", "at", "game_id"], name="entries_of_second"),
                ],
            },
        ),
        migrations.CreateModel(
            name="PendingChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "discipline",
                    models.CharField(
                        choices=[("chess", "Chess"), ("go", "Go"), ("shogi", "Shogi")], max_length=10
                    ),
                ),
                ("game_id", models.BigIntegerField(blank=True, null=True, unique=True)),
                ("game", models.JSONField(blank=True, null=True)),
                ("player_id", models.BigIntegerField(blank=True, null=True)),
                ("level", models.FloatField(blank=True, null=True)),
                (
                    "cause",
                    models.CharField(
                        choices=[
                            ("entered", "An earlier game of yours was confirmed late"),
                            ("corrected", "A game of yours was corrected"),
                            ("voided", "A game of yours was voided"),
                            ("level", "Your starting level was changed"),
                            ("imported", "Earlier games of yours were imported"),
                            ("reset", "A rank reset of yours was approved or cancelled"),
                            ("merged", "A duplicate of your player was merged, or taken out again"),
                            ("knock_on", "A change to other players' earlier results reached you"),
                            ("rebuilt", "The host recalculated all ratings"),
                        ],
                        max_length=10,
                    ),
                ),
                ("bulk", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "indexes": [models.Index(fields=["discipline", "bulk", "id"], name="pending_in_turn")],
                "constraints": [
                    models.UniqueConstraint(fields=("player_id", "discipline"), name="one_pending_level"),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("game_id__isnull", True), ("player_id__isnull", True), _connector="XOR"
                        ),
                        name="pending_game_or_level",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="RankReset",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "discipline",
                    models.CharField(
                        choices=[("chess", "Chess"), ("go", "Go"), ("shogi", "Shogi")], max_length=10
                    ),
                ),
                ("rank", models.CharField(max_length=3)),
                ("rating", models.FloatField()),
                ("at", models.DateTimeField()),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="resets",
                        to="accounts.player",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Certificate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "discipline",
                    models.CharField(
                        choices=[("chess", "Chess"), ("go", "Go"), ("shogi", "Shogi")], max_length=10
                    ),
                ),
                ("dan", models.PositiveSmallIntegerField()),
                ("awarded_at", models.DateTimeField(blank=True, null=True)),
                (
                    "basis",
                    models.CharField(
                        choices=[("holds", "Holds"), ("lost", "Lost"), ("waived", "Waived")],
                        default="holds",
                        max_length=10,
                    ),
                ),
                (
                    "awarded_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.player",
                    ),
                ),
                (
                    "castle",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="certificates",
                        to="castles.castle",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="certificates",
                        to="accounts.player",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("castle", "player", "discipline", "dan"), name="one_certificate"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="LevelRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "discipline",
                    models.CharField(
                        choices=[("chess", "Chess"), ("go", "Go"), ("shogi", "Shogi")], max_length=10
                    ),
                ),
                ("rating", models.FloatField(blank=True, null=True)),
                ("rank", models.CharField(blank=True, max_length=3)),
                ("is_reset", models.BooleanField(default=False)),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("chosen", "chosen"),
                            ("typed", "typed in"),
                            ("imported", "from the club's records"),
                            ("lichess", "Lichess"),
                            ("chesscom", "chess.com"),
                            ("ogs", "OGS"),
                        ],
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="level_requests",
                        to="accounts.player",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("player", "discipline", "is_reset"), name="one_level_request"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Lookup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "discipline",
                    models.CharField(
                        choices=[("chess", "Chess"), ("go", "Go"), ("shogi", "Shogi")], max_length=10
                    ),
                ),
                (
                    "site",
                    models.CharField(
                        choices=[
                            ("chosen", "chosen"),
                            ("typed", "typed in"),
                            ("imported", "from the club's records"),
                            ("lichess", "Lichess"),
                            ("chesscom", "chess.com"),
                            ("ogs", "OGS"),
                        ],
                        max_length=10,
                    ),
                ),
                ("username", models.CharField(blank=True, max_length=50)),
                ("is_verified", models.BooleanField(default=False)),
                ("grant", models.JSONField(blank=True, null=True)),
                (
                    "status",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("found", "Found"), ("failed", "Failed")],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                (
                    "problem",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("unreachable", "The site could not be reached. There may be no internet here."),
                            ("busy", "The site asked us to wait a minute."),
                            ("garbled", "The site gave an answer that makes no sense."),
                            ("refused", "The site refused to answer."),
                            ("unknown", "There is no account of that name."),
                            ("closed", "That account is closed."),
                            ("flagged", "The site has marked that account, so its rating is not used."),
                            ("unrated", "That account has no rating that we can use."),
                        ],
                        max_length=12,
                    ),
                ),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lookups",
                        to="accounts.player",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("status", "waiting")), fields=["due_at"], name="lookups_due"
                    )
                ],
                "constraints": [models.UniqueConstraint(fields=("player", "discipline"), name="one_lookup")],
            },
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "discipline",
                    models.CharField(
                        choices=[("chess", "Chess"), ("go", "Go"), ("shogi", "Shogi")], max_length=10
                    ),
                ),
                ("level", models.FloatField(null=True)),
                ("rating", models.FloatField()),
                ("deviation", models.FloatField()),
                ("volatility", models.FloatField()),
                ("games", models.IntegerField()),
                ("settled", models.BooleanField()),
                ("before", models.FloatField()),
                ("at", models.BigIntegerField()),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ratings",
                        to="accounts.player",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("player", "discipline"), name="one_rating")],
            },
        ),
        migrations.CreateModel(
            name="Rung",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("first_class", models.IntegerField()),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "castle",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rungs", to="castles.castle"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="accounts.player"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("castle", "player"), name="on_ladder_once")],
            },
        ),
        migrations.CreateModel(
            name="StartingLevel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "discipline",
                    models.CharField(
                        choices=[("chess", "Chess"), ("go", "Go"), ("shogi", "Shogi")], max_length=10
                    ),
                ),
                ("rating", models.FloatField()),
                ("rank", models.CharField(blank=True, max_length=3)),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("chosen", "chosen"),
                            ("typed", "typed in"),
                            ("imported", "from the club's records"),
                            ("lichess", "Lichess"),
                            ("chesscom", "chess.com"),
                            ("ogs", "OGS"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="levels",
                        to="accounts.player",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("player", "discipline"), name="one_level")],
            },
        ),
    ]
