"""A game's record: who said what, and when."""

from typing import ClassVar, Self

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import pgettext_lazy

from accounts.models import Player
from core.staging import PublishedManager, Stageable
from games.models.stored_terms import StoredTerms, index_players
from games.reasons import LONGEST_REASON, StandardReason
from games.terms import Result


class StatementQuerySet(models.QuerySet["Statement"]):
    def with_people(self) -> "StatementQuerySet":
        return self.select_related("first", "second", "by", "player", "referee")


StatementManager = PublishedManager.from_queryset(StatementQuerySet)


class Statement(StoredTerms, Stageable):
    """One row of a game's record, such as a report, a ruling or a comment.

    A change of mind adds a new statement and closes the old one, so the record shows who said what and when.
    """

    class Kind(models.TextChoices):
        REPORT = "report", pgettext_lazy("after a name", "reported")
        CONFIRM = "confirm", pgettext_lazy("after a name", "agreed")
        REQUEST = "request", pgettext_lazy("after a name", "asked for a correction")
        DECLINE = "decline", pgettext_lazy("after a name", "kept the result")
        WITHDRAW = "withdraw", pgettext_lazy("after a name", "took back")
        REVIVE = "revive", pgettext_lazy("after a name", "asked again")
        REFEREE = "referee", pgettext_lazy("after a name", "named a referee")
        COMMENT = "comment", pgettext_lazy("after a name", "wrote")
        RULING = "ruling", pgettext_lazy("after a name", "set the result")
        CORRECTION = "correction", pgettext_lazy("after a name", "corrected")
        IMPORT = "import", pgettext_lazy("after a name", "imported")
        MATCH = "match", pgettext_lazy("after a name", "found this game in an imported file")

    game = models.ForeignKey("games.Game", models.CASCADE, related_name="record")
    kind = models.CharField(max_length=10, choices=Kind)
    # The author. Null means the host, on the command line.
    by = models.ForeignKey(Player, models.PROTECT, related_name="+", null=True, blank=True, db_index=False)
    # The side that this was stated for, which differs from `by` for a guardian or witness. Null on a ruling.
    player = models.ForeignKey(
        Player, models.PROTECT, related_name="+", null=True, blank=True, db_index=False
    )
    at = models.DateTimeField(default=timezone.now)
    reason = models.CharField(max_length=LONGEST_REASON, blank=True)
    # Set instead of `reason` when Rookery gave the reason, so that each reader gets it in their language.
    standard_reason = models.CharField(max_length=20, choices=StandardReason, blank=True)
    # An open statement is a claim: it has not been agreed, replaced, withdrawn or ruled on.
    is_open = models.BooleanField(default=False)
    # A ruling stays open until these players accept it.
    awaits_first = models.BooleanField(default=False)
    awaits_second = models.BooleanField(default=False)
    referee = models.ForeignKey(
        Player, models.PROTECT, related_name="+", null=True, blank=True, db_index=False
    )
    batch = models.ForeignKey(
        "games.Import", models.PROTECT, null=True, blank=True, related_name="statements"
    )
    # A digest of the request or imported row that made this, so that sending it again adds nothing.
    key = models.CharField(max_length=64, null=True, blank=True, unique=True)
    # On an import: the key of each name as the file wrote it, so that undoing a merge can reassign the game.
    first_name_key = models.CharField(max_length=64, blank=True, default="", db_default="")
    second_name_key = models.CharField(max_length=64, blank=True, default="", db_default="")
    # On an import: the row had no date, and got the one that the importer gave.
    is_undated = models.BooleanField(default=False, db_default=False)

    objects: ClassVar["StatementManager[Self]"] = StatementManager()

    class Meta:
        ordering = ["id"]
        indexes = [
            models.Index(fields=["by"], name="statements_of_author"),
            models.Index(fields=["first"], name="statements_of_first"),
            models.Index(fields=["second"], name="statements_of_second"),
            *index_players("statements", "player", "referee"),
            models.Index(fields=["batch"], condition=Q(is_open=True), name="awaiting_in_import"),
            models.Index(
                fields=["first"], condition=Q(is_open=True, awaits_first=True), name="awaiting_first"
            ),
            models.Index(
                fields=["second"], condition=Q(is_open=True, awaits_second=True), name="awaiting_second"
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["game", "player"], condition=Q(is_open=True), name="one_open_word"
            ),
            models.UniqueConstraint(
                fields=["game", "by"],
                condition=Q(is_open=True, player__isnull=False),
                name="nobody_gives_both_words",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.by} {self.kind}"

    @property
    def reason_text(self) -> str:
        """The reason as it is shown: what the author typed, or the wording of the standard reason."""
        return self.reason or str(self.get_standard_reason_display())

    @property
    def action(self) -> str:
        """What its author did, as the game's page shows it."""
        if self.kind == self.Kind.CORRECTION and self.result == Result.VOID:
            return str(pgettext_lazy("after a name", "voided the game"))
        return str(self.get_kind_display())

    @property
    def awaited(self) -> list[Player]:
        flags = self.awaits_first, self.awaits_second
        return [player for player, is_awaited in zip(self.players, flags, strict=True) if is_awaited]
