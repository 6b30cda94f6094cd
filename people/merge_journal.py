"""Moves and deletes rows for a merge, and records each step so that it can be undone."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from django.core import serializers
from django.db import IntegrityError, transaction
from django.db.models import ManyToOneRel, Model

from accounts.models import Player
from core.bulk import pack_ids
from nights.models import KeepApart
from people.player_references import REFERENCES_BY_LABEL, Reference


@dataclass
class Journal:
    """What a merge changed. It is stored as `Merge.moved`, so its field names must not change."""

    # The ids of the rows that went to the kept player, by the label of their column.
    rows: dict[str, list[int]] = field(default_factory=dict)
    # Deleted rows, as Django serializes them. A row comes before those that refer to it.
    deleted: list[dict[str, Any]] = field(default_factory=list)
    # The disciplines in which the kept player had no starting level, and got the duplicate's.
    levels: list[str] = field(default_factory=list)
    # The id of the duplicate's guardian, which the merge clears.
    guardian: int | None = None
    # The result of each confirmed game that was voided as a duplicate, by the game's id.
    voided: dict[str, str] = field(default_factory=dict)
    # The ids of the kept player's memberships that had no e-mail address, and got the duplicate's.
    emails: list[int] = field(default_factory=list)
    # The ids of the kept player's memberships that got the duplicate's junior mark.
    marked_junior: list[int] = field(default_factory=list)
    # The ids of the kept player's memberships in Castles where neither player was a junior.
    both_adult: list[int] = field(default_factory=list)

    @property
    def games(self) -> list[int]:
        """Return the ids of the games that went to the kept player."""
        return [*self.rows.get("games.Game.first", []), *self.rows.get("games.Game.second", [])]

    def move(self, reference: Reference, old: Player, new: Player) -> None:
        """Point the column's rows from `old` to `new`. A row that would break a constraint is deleted."""
        ids = list(reference.get_rows(old).values_list("pk", flat=True))
        clashing = _reassign_rows(reference, ids, old, new)
        if moved := sorted(set(ids) - set(clashing)):
            self.rows[reference.label] = moved
        self.delete(reference.get_rows(old).filter(pk__in=clashing))

    def delete(self, rows: Iterable[Model]) -> None:
        """Delete the rows, recording them and the rows that depend on them."""
        for row in rows:
            self._record_deletion(row)
            row.delete()

    def _record_deletion(self, row: Model) -> None:
        # Django's JSON format would cut each time to milliseconds.
        self.deleted += json.loads(json.dumps(serializers.serialize("python", [row]), default=str))
        # Unlike `related_objects`, these include the relations that have no reverse name.
        fields = row._meta.get_fields(include_hidden=True)
        for relation in (each for each in fields if isinstance(each, ManyToOneRel)):
            for dependant in relation.related_model._base_manager.filter(**{relation.field.name: row}):
                self._record_deletion(dependant)

    def undo(self, kept: Player, duplicate: Player) -> None:
        """Give back the rows that are still the kept player's, and restore the deleted ones that fit."""
        for label, ids in self.rows.items():
            _reassign_rows(REFERENCES_BY_LABEL[label], ids, kept, duplicate)
        for row in serializers.deserialize("python", self.deleted, ignorenonexistent=True):
            if _update_foreign_keys(row.object):
                with suppress(IntegrityError), transaction.atomic():
                    row.save(force_insert=True)


def _reassign_rows(reference: Reference, ids: list[int], old: Player, new: Player) -> list[int]:
    """Point these rows from `old` to `new`, and return the ids of those that a constraint refused."""
    if not ids:
        return []
    try:
        with transaction.atomic():
            if reference.model is KeepApart:
                _reassign_pairs(KeepApart.objects.filter(pk__in=ids), old, new)
            else:
                reference.get_rows(old).filter(pk__in=pack_ids(ids)).update(**{reference.field: new})
    except IntegrityError:
        return (
            ids
            if len(ids) == 1
            else [pk for each in ids for pk in _reassign_rows(reference, [each], old, new)]
        )
    return []


def _reassign_pairs(pairs: Iterable[KeepApart], old: Player, new: Player) -> None:
    """Replace `old` with `new` in each pair, keeping the lower id first as its constraint requires."""
    for pair in pairs:
        ids = (new.pk if each == old.pk else each for each in (pair.one_id, pair.other_id))
        pair.one_id, pair.other_id = sorted(ids)
        pair.save()


def _update_foreign_keys(row: Model) -> bool:
    """Replace each merged player in the row with the kept one. Return whether all it refers to exists."""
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
