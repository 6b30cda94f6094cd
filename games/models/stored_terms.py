"""What the tables of games and statements have in common."""

from collections.abc import Iterable
from dataclasses import fields

from django.db import models
from django.db.models import Q

from accounts.models import Player
from castles.models import Discipline
from games.details import DETAIL_FIELDS, GameDetails
from games.terms import Result, Terms
from ratings.engine.disciplines import DESCRIPTIONS, Description

_RULED_TERMS = [field.name for field in fields(Terms) if field.name != "details"]
TERM_NAMES = [*_RULED_TERMS, *DETAIL_FIELDS]


def index_players(table: str, *columns: str) -> list[models.Index]:
    """Return an index for each of these columns, which are mostly null.

    Without one, deleting a player makes the database read the whole table to check the foreign key.
    """
    return [
        models.Index(fields=[name], condition=Q(**{f"{name}__isnull": False}), name=f"{table}_of_{name}")
        for name in columns
    ]


class StoredTerms(GameDetails):
    """The columns that hold a `Terms`, on both `Game` and `Statement`."""

    discipline = models.CharField(max_length=10, choices=Discipline)
    first = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    second = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    result = models.CharField(max_length=10, choices=Result, blank=True)
    played_at = models.DateTimeField()
    colours_known = models.BooleanField(default=False)
    friendly = models.BooleanField(default=False)
    handicap = models.CharField(max_length=20, blank=True)
    komi = models.FloatField(null=True, blank=True)
    board_size = models.PositiveSmallIntegerField(null=True, blank=True)

    class Meta:
        abstract = True

    @property
    def terms(self) -> Terms:
        details = {name: getattr(self, name) for name in DETAIL_FIELDS}
        return Terms(**{name: getattr(self, name) for name in _RULED_TERMS}, details=details)

    @property
    def description(self) -> Description:
        return DESCRIPTIONS[self.discipline]

    @property
    def players(self) -> tuple[Player, Player]:
        return self.first, self.second

    def recognise(self, players: Iterable[Player]) -> None:
        """Fill this row's player fields from players that are loaded already, to save queries."""
        by_id = {player.pk: player for player in players}
        for field in self._meta.concrete_fields:
            if field.related_model is Player and (player := by_id.get(getattr(self, field.attname))):
                setattr(self, field.name, player)
