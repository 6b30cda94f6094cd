import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0005_gone_and_namesakes"),
        ("castles", "0003_declined_merges"),
        ("games", "0002_indexes"),
    ]

    operations = [
        migrations.AddField(
            model_name="accesslink",
            name="replaced",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="accounts.player",
            ),
        ),
        migrations.AddField(
            model_name="castle",
            name="is_closed",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="action",
            field=models.CharField(
                choices=[
                    ("founded", "founded the Castle"),
                    ("changed", "changed the Castle's settings"),
                    ("closed", "closed the Castle"),
                    ("reopened", "reopened the Castle"),
                    ("invited", "made an invitation"),
                    ("revoked", "revoked an invitation"),
                    ("asked", "asked to join"),
                    ("admitted", "admitted"),
                    ("added", "added"),
                    ("renamed", "renamed"),
                    ("left", "left"),
                    ("removed", "removed"),
                    ("promoted", "made an organizer of"),
                    ("demoted", "took the organizer's role from"),
                    ("level_set", "set the starting level of"),
                    ("level_declined", "declined a new level for"),
                    ("reset", "approved a rank reset for"),
                    ("reset_cancelled", "cancelled a rank reset of"),
                    ("certified", "awarded or upheld a certificate for"),
                    ("not_certified", "declined or withdrew a certificate for"),
                    ("merged", "merged a duplicate into"),
                    ("merge_declined", "said no to a merge of"),
                    ("unmerged", "undid a merge into"),
                    ("import_undone", "undid an import"),
                    ("imported", "imported games"),
                    ("claim_link", "issued a claim link for"),
                    ("guardian_link", "issued a guardian link for"),
                    ("recovery_link", "issued a recovery link for"),
                    ("claimed", "claimed their player"),
                    ("guards", "became the guardian of"),
                    ("recovered", "got back in with a recovery link"),
                    ("recovery_cancelled", "cancelled a recovery link"),
                    ("night_opened", "opened a club night"),
                    ("night_closed", "closed a club night"),
                    ("screen_made", "made a link for the TV"),
                    ("screen_revoked", "revoked the TV's link"),
                    ("reset_link", "issued a password-reset link for"),
                    ("calibrated", "adopted a calibration"),
                    ("uncalibrated", "undid a calibration"),
                    ("suspended", "suspended the Castle"),
                    ("restored", "restored the Castle"),
                    ("founding", "changed who may found a Castle"),
                    ("may_found", "gave leave to found Castles to"),
                    ("may_not_found", "took the leave to found Castles from"),
                ],
                max_length=30,
            ),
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
                            ("declined", "A correction was declined"),
                            ("comment", "Someone wrote a note on a game"),
                            ("referee", "Referees"),
                            ("membership", "Membership"),
                            ("guardian", "Guardians"),
                            ("merge", "Merges"),
                            ("level", "Starting levels"),
                            ("reset", "Rank resets"),
                            ("certificate", "Certificates"),
                            ("night", "Club nights"),
                            ("import", "Imports"),
                        ],
                        max_length=12,
                    ),
                ),
                ("outcome", models.CharField(blank=True, max_length=20)),
                (
                    "discipline",
                    models.CharField(
                        blank=True,
                        choices=[("chess", "Chess"), ("go", "Go"), ("shogi", "Shogi")],
                        max_length=10,
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_seen", models.BooleanField(default=False)),
                (
                    "castle",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="castles.castle",
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="games.game",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="accounts.player",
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
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("channel", models.CharField(max_length=10)),
                ("due_at", models.DateTimeField(db_index=True)),
                (
                    "notice",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="castles.notice",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="notice",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind__in", ["to_confirm", "reminder"])),
                fields=("game", "to", "kind"),
                name="asked_to_confirm_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="delivery",
            constraint=models.UniqueConstraint(fields=("notice", "channel"), name="delivered_once"),
        ),
    ]
