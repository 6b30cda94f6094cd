"""Hides the rows of an import until it is published, so that it can be written in many short transactions.

A model that an import adds rows to inherits `Stageable`, and its default manager leaves out the rows of an
import that is not published. So one update of `Import.state` shows them all. Related managers, such as
`castle.games`, hide them too. A join does not: start from the stageable model, or filter with `IsPublished`.
`transfers/staging.py` writes, publishes and discards these rows.
"""

from functools import cache
from typing import Any, ClassVar, Self, TypeVar

from django.db import models
from django.db.models.sql import Query

M = TypeVar("M", bound=models.Model)


class ImportState(models.TextChoices):
    # Being written, or left behind by a process that died. None of its rows is shown.
    STAGING = "staging"
    PUBLISHED = "published"
    # Being deleted. Its games are hidden. Its players are shown, because some of them may stay.
    UNDOING = "undoing"


UNFINISHED = ImportState.STAGING, ImportState.UNDOING


class IsPublished(models.Func):
    """A filter on a `batch` field: true unless its import is in one of `hidden_states`.

    The subquery is raw SQL because nearly every query has it, and the ORM takes longer to build it than the
    database takes to run it.
    """

    template = (
        "(coalesce(%(expressions)s, 0) NOT IN (SELECT id FROM games_import WHERE state IN (%(states)s)))"
    )
    output_field = models.BooleanField()

    def __init__(self, field: str, hidden_states: tuple[ImportState, ...] = UNFINISHED) -> None:
        super().__init__(field, states=", ".join(f"'{state}'" for state in hidden_states))


class StageableManager(models.Manager[M]):
    """Leaves out the rows of an import that is being staged."""

    hidden_states: tuple[ImportState, ...] = (ImportState.STAGING,)

    def get_queryset(self) -> models.QuerySet[M]:
        queryset = super().get_queryset()
        queryset.query = _build_query(self.model, self.hidden_states).clone()
        return queryset


class PublishedManager(StageableManager[M]):
    """Also leaves out the rows of an import that is being undone."""

    hidden_states = UNFINISHED


@cache
def _build_query(model: Any, hidden_states: tuple[ImportState, ...]) -> Query:
    """Return the filtered query. Copying it is several times faster than filtering again."""
    return models.QuerySet(model).filter(IsPublished("batch", hidden_states)).query


class Stageable(models.Model):
    """A row that an import can add. `batch` is that import, or null. `_base_manager` hides nothing."""

    batch = models.ForeignKey(
        "games.Import", models.SET_NULL, null=True, blank=True, editable=False, related_name="+"
    )

    objects: ClassVar[StageableManager[Self]] = StageableManager()

    class Meta:
        abstract = True
