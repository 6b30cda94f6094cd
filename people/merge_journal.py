"""Moves and deletes rows for a merge, and records each step so that it can be undone."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from django.core import serializers
from django.db import IntegrityError, transaction
from django.db.models import Model

from accounts.models import Player
from core.bulk import pack_ids
from nights.models import KeepApart
from people.player_references import BY_LABEL, Reference


@dataclass
class Journal:
    """It is stored as `Merge.moved`."""

    # The ids of the rows that went to the kept player, by the label of their column.
    rows: dict[str, list[int]] = field(default_factory=dict)
    # Deleted rows, as Django serializes them. A row comes before those that refer to it.
    deleted: list[dict[str, Any]] = field(default_factory=list)
    # The disciplines in which the kept player had no starting level, and got the duplicate's.
    levels: list[str] = field(default_factory=list)
    # The duplicate's, who has none while merged.
    guardian: int | None = None
    # The result of each confirmed game that was voided as a double, by its id.
    voided: dict[str, str] = field(default_factory=dict)

    @property
    def games(self) -> list[int]:
        return [*self.rows.get("games.Game.first", []), *self.rows.get("games.Game.second", [])]

    def move(self, reference: Reference, old: Player, new: Player) -> None:
        """A row that would break a constraint, because `new` has one like it, is deleted instead."""
        ids = list(reference.rows_of(old).values_list("pk", flat=True))
        clashing = _repoint(reference, ids, old, new)
        if moved := sorted(set(ids) - set(clashing)):
            self.rows[reference.label] = moved
        self.delete(reference.rows_of(old).filter(pk__in=clashing))

    def delete(self, rows: Iterable[Model]) -> None:
        for row in rows:
            self._record(row)
            row.delete()

    def _record(self, row: Model) -> None:
        self.deleted += json.loads(serializers.serialize("json", [row]))
        for relation in row._meta.related_objects:
            for dependant in relation.related_model._base_manager.filter(**{relation.field.name: row}):
                self._record(dependant)

    def undo(self, kept: Player, duplicate: Player) -> None:
        """Give back the rows that are still the kept player's, and restore the deleted ones that fit."""
        for label, ids in self.rows.items():
            _repoint(BY_LABEL[label], ids, kept, duplicate)
        for row in serializers.deserialize("python", self.deleted, ignorenonexistent=True):
            if _follow_references(row.object):
                with suppress(IntegrityError), transaction.atomic():
                    row.save(force_insert=True)


def _repoint(reference: Reference, ids: list[int], old: Player, new: Player) -> list[int]:
    """Return the ids of the rows that a constraint kept as they were."""
    if not ids:
        return []
    try:
        with transaction.atomic():
            if reference.model is KeepApart:
                _repoint_pairs(KeepApart.objects.filter(pk__in=ids), old, new)
            else:
                reference.rows_of(old).filter(pk__in=pack_ids(ids)).update(**{reference.field: new})
    except IntegrityError:
        return ids if len(ids) == 1 else [pk for each in ids for pk in _repoint(reference, [each], old, new)]
    return []


def _repoint_pairs(pairs: Iterable[KeepApart], old: Player, new: Player) -> None:
    """A pair is stored with the lower id first."""
    for pair in pairs:
        ids = (new.pk if each == old.pk else each for each in (pair.one_id, pair.other_id))
        pair.one_id, pair.other_id = sorted(ids)
        pair.save()


def _follow_references(row: Model) -> bool:
    """Point a restored row past players who were merged since. Return whether all it refers to is there."""
    for column in row._meta.concrete_fields:
        target_id = getattr(row, column.attname)
        if not isinstance(column.related_model, type) or target_id is None:
            continue
        target = column.related_model._base_manager.filter(pk=target_id).first()
        if target is None:
            return False
        if isinstance(target, Player) and target.merged_into_id:
            setattr(row, column.attname, target.merged_into_id)
    return True
