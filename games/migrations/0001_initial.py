import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("castles", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Game",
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
                    "result",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("1-0", "First player won"),
                            ("1/2-1/2", "Draw"),
                            ("0-1", "Second player won"),
                            ("void", "Void"),
                        ],
                        max_length=10,
                    ),
                ),
                ("played_at", models.DateTimeField()),
                ("colours_known", models.BooleanField(default=False)),
                ("friendly", models.BooleanField(default=False)),
                ("handicap", models.CharField(blank=True, max_length=20)),
                ("komi", models.FloatField(blank=True, null=True)),
                ("board_size", models.PositiveSmallIntegerField(blank=True, null=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("unreported", "Not reported"),
                            ("waiting", "Waiting"),
                            ("disputed", "Disputed"),
                            ("confirmed", "Confirmed"),
                            ("void", "Void"),
                        ],
                        default="unreported",
                        max_length=10,
                    ),
                ),
                ("day", models.DateField()),
                ("event", models.CharField(blank=True, max_length=200)),
                ("is_called_off", models.BooleanField(default=False)),
                ("open_since", models.DateTimeField(blank=True, null=True)),
                (
                    "castle",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="games",
                        to="castles.castle",
                    ),
                ),
                (
                    "first",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.player",
                    ),
                ),
                (
                    "first_nominee",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.player",
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.player",
                    ),
                ),
                (
                    "second_nominee",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.player",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("games", models.PositiveIntegerField(default=0)),
                ("new_players", models.JSONField(default=list)),
                ("old_levels", models.JSONField(default=dict)),
                (
                    "by",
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
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="imports",
                        to="castles.castle",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ImportedName",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                (
                    "batch",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="learned_names",
                        to="games.import",
                    ),
                ),
                (
                    "castle",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imported_names",
                        to="castles.castle",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="accounts.player"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("to_confirm", "A game waits for you to confirm it"),
                            ("reminder", "A game still waits for you to confirm it"),
                            ("dispute", "A game is disputed"),
                            ("request", "A correction has been asked for"),
                            ("ruling", "A game has been ruled on"),
                            ("correction", "A game has been corrected"),
                        ],
                        max_length=10,
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_seen", models.BooleanField(default=False)),
                ("owes_mail", models.BooleanField(default=False)),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="notices", to="games.game"
                    ),
                ),
                (
                    "to",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="accounts.player",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Statement",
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
                    "result",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("1-0", "First player won"),
                            ("1/2-1/2", "Draw"),
                            ("0-1", "Second player won"),
                            ("void", "Void"),
                        ],
                        max_length=10,
                    ),
                ),
                ("played_at", models.DateTimeField()),
                ("colours_known", models.BooleanField(default=False)),
                ("friendly", models.BooleanField(default=False)),
                ("handicap", models.CharField(blank=True, max_length=20)),
                ("komi", models.FloatField(blank=True, null=True)),
                ("board_size", models.PositiveSmallIntegerField(blank=True, null=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("report", "reported"),
                            ("confirm", "agreed"),
                            ("request", "asked for a correction"),
                            ("decline", "stood by the result"),
                            ("withdraw", "withdrew"),
                            ("revive", "took the game up again"),
                            ("referee", "named a referee"),
                            ("ruling", "ruled"),
                            ("correction", "corrected"),
                            ("import", "imported"),
                            ("match", "found this game in an imported file"),
                        ],
                        max_length=10,
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("reason", models.CharField(blank=True, max_length=500)),
                ("is_open", models.BooleanField(default=False)),
                ("awaits_first", models.BooleanField(default=False)),
                ("awaits_second", models.BooleanField(default=False)),
                ("key", models.CharField(blank=True, max_length=64, null=True, unique=True)),
                (
                    "batch",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="statements",
                        to="games.import",
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.player",
                    ),
                ),
                (
                    "first",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.player",
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="record", to="games.game"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.player",
                    ),
                ),
                (
                    "referee",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.player",
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.player",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(fields=["first", "played_at"], name="games_of_first"),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(fields=["second", "played_at"], name="games_of_second"),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(fields=["castle", "played_at"], name="games_of_castle"),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("open_since__isnull", False)),
                fields=["castle", "open_since"],
                name="open_games",
            ),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.CheckConstraint(
                condition=models.Q(("first", models.F("second")), _negated=True), name="two_players"
            ),
        ),
        migrations.AddConstraint(
            model_name="game",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("result__in", ["1-0", "1/2-1/2", "0-1"]), ("status", "confirmed")),
                    models.Q(("result", "void"), ("status", "void")),
                    models.Q(("result", ""), ("status__in", ["unreported", "waiting", "disputed"])),
                    _connector="OR",
                ),
                name="result_fits_status",
            ),
        ),
        migrations.AddConstraint(
            model_name="importedname",
            constraint=models.UniqueConstraint(fields=("castle", "key"), name="one_player_per_name"),
        ),
        migrations.AddIndex(
            model_name="notice",
            index=models.Index(condition=models.Q(("owes_mail", True)), fields=["at"], name="mail_owed"),
        ),
        migrations.AddConstraint(
            model_name="notice",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind__in", ["to_confirm", "reminder"])),
                fields=("game", "to", "kind"),
                name="asked_once",
            ),
        ),
        migrations.AddIndex(
            model_name="statement",
            index=models.Index(
                condition=models.Q(("awaits_first", True), ("is_open", True)),
                fields=["first"],
                name="awaiting_first",
            ),
        ),
        migrations.AddIndex(
            model_name="statement",
            index=models.Index(
                condition=models.Q(("awaits_second", True), ("is_open", True)),
                fields=["second"],
                name="awaiting_second",
            ),
        ),
        migrations.AddConstraint(
            model_name="statement",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_open", True)), fields=("game", "player"), name="one_open_word"
            ),
        ),
        migrations.AddConstraint(
            model_name="statement",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_open", True), ("player__isnull", False)),
                fields=("game", "by"),
                name="nobody_gives_both_words",
            ),
        ),
    ]
