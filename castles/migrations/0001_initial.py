import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import castles.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Castle",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(unique=True)),
                ("name", models.CharField(max_length=80)),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                ("disciplines", models.JSONField(default=castles.models.only_chess)),
                ("handicap_reduction", models.PositiveSmallIntegerField(default=0)),
                ("rates_small_boards", models.BooleanField(default=False)),
                ("has_ladder", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="AccessLink",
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
                        choices=[("claim", "Claim"), ("guardian", "Guardian"), ("recovery", "Recovery")],
                        max_length=10,
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                ("used_at", models.DateTimeField(blank=True, null=True)),
                (
                    "issued_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="accounts.player"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="accounts.player",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("founded", "founded the Castle"),
                            ("changed", "changed the Castle's settings"),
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
                        ],
                        max_length=30,
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "actor",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="accounts.player",
                    ),
                ),
                (
                    "player",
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
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="log",
                        to="castles.castle",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(default=castles.models.new_code, max_length=20, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "castle",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="castles.castle",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("asked", "Waiting to be admitted"),
                            ("admitted", "Admitted"),
                            ("left", "Left"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("member", "Member"), ("organizer", "Organizer")],
                        default="member",
                        max_length=10,
                    ),
                ),
                ("is_junior", models.BooleanField(default=False)),
                ("joined_at", models.DateTimeField(blank=True, null=True)),
                ("left_at", models.DateTimeField(blank=True, null=True)),
                (
                    "castle",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="castles.castle",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="accounts.player",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("castle", "player"), name="one_membership"),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("role", "member"),
                            models.Q(("role", "organizer"), ("status", "admitted")),
                            _connector="OR",
                        ),
                        name="organizers_are_admitted",
                    ),
                ],
            },
        ),
    ]
