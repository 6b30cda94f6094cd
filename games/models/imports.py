"""The imports of a Castle, and the names that they have taught it."""

from django.db import models
from django.db.models import Count, OuterRef, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from accounts.models import Player
from castles.models import Castle
from core.staging import ImportState, Stageable
from core.wording import format_count, join_list
from games.models.statements import Statement


class ImportQuerySet(models.QuerySet["Import"]):
    def with_waiting(self) -> "ImportQuerySet":
        """Fill in `waiting` in the same query."""
        rulings = Statement.objects.filter(batch=OuterRef("pk"), is_open=True).order_by().values("batch")
        count = Coalesce(Subquery(rulings.annotate(count=Count("pk")).values("count")), 0)
        return self.annotate(waiting=count)  # type: ignore[no-redef]


class _ImportManager(models.Manager["Import"]):
    def get_queryset(self) -> models.QuerySet["Import"]:
        return super().get_queryset().exclude(state=ImportState.STAGING)


ImportManager = _ImportManager.from_queryset(ImportQuerySet)


class Import(models.Model):
    """One import of a file into a Castle, with what is needed to undo it. It is hidden while it is staged."""

    castle = models.ForeignKey(Castle, models.PROTECT, related_name="imports")
    by = models.ForeignKey(Player, models.PROTECT, null=True, blank=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=ImportState, default=ImportState.PUBLISHED)
    # How many of its games and levels have been staged, for the progress bar.
    rows_done = models.PositiveIntegerField(default=0)
    games = models.PositiveIntegerField(default=0)
    # For an undo: the ids of the players it created, and the levels it replaced by discipline and player.
    new_players = models.JSONField(default=list)
    old_levels = models.JSONField(default=dict)
    # The id of the upload that it replaced, so that the upload's page can still point to the outcome.
    upload_id = models.BigIntegerField(null=True, blank=True)

    objects = ImportManager()

    class Meta:
        indexes = [models.Index(fields=["state"], name="imports_by_state")]

    def __str__(self) -> str:
        return f"Import {self.pk}"

    @cached_property
    def waiting(self) -> int:
        """The number of its games that a player has still to accept."""
        return self.statements.filter(is_open=True).count()

    @property
    def settled_contents(self) -> str:
        """A summary of what was imported, without the games that wait for acceptance. It may be empty."""
        games, players = self.games - self.waiting, len(self.new_players)
        levels = sum(map(len, self.old_levels.values()))
        parts = (
            games and ngettext("%s game", "%s games", games) % format_count(games),
            levels and ngettext("%s level", "%s levels", levels) % format_count(levels),
            players and ngettext("%s new player", "%s new players", players) % format_count(players),
        )
        return join_list(filter(None, parts))

    @property
    def contents(self) -> str:
        """A summary of everything that was imported."""
        waiting = ngettext("%s game waiting to be accepted", "%s games waiting to be accepted", self.waiting)
        parts = self.settled_contents, waiting % format_count(self.waiting) if self.waiting else ""
        return join_list(filter(None, parts)) or str(_("No new games"))


class ImportedName(Stageable):
    """The player whom a name in a Castle's files stands for, even after that player is renamed."""

    castle = models.ForeignKey(Castle, models.CASCADE, related_name="imported_names")
    key = models.CharField(max_length=64)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    batch = models.ForeignKey("Import", models.SET_NULL, null=True, blank=True, related_name="learned_names")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["castle", "key"], name="one_player_per_name")]

    def __str__(self) -> str:
        return self.key
