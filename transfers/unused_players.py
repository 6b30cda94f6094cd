"""Deletes the players that an undone import made, if nothing that matters has come to refer to them."""

from contextlib import suppress
from functools import partial

from django.apps import apps
from django.db import IntegrityError
from django.db.models import Model, Q
from django.utils import timezone

from accounts.models import Player, mark_namesakes
from castles.locks import lock_castle_alone
from castles.models import AccessLink, AuditEntry, Castle, Membership, Notice
from core.bulk import delete_rows, pack_ids
from core.short_writes import write_in_chunks
from games.models import ImportedName
from ratings.models import Adjustment, PendingChange, Rating


def delete_unused_players(castle: Castle, ids: list[int]) -> None:
    """Delete those of these players who have no login, guardian or anything else of their own.

    Looking for references takes a query for each column, so it is done before the transactions. If a player
    gains one in between, its foreign key refuses the deletion, and the search is repeated.
    """
    with suppress(IntegrityError):
        return write_in_chunks(_list_unused(castle, ids), partial(_delete_players, castle))
    return write_in_chunks(_list_unused(castle, ids), partial(_delete_players, castle))


def _get_disposable_rows(castle: Castle) -> dict[type[Model], Q]:
    """Return which rows are deleted with their `player`. Any other reference keeps the player."""
    every_row = Q(pk__isnull=False)
    return {
        Membership: Q(castle=castle),
        AccessLink: Q(expires_at__lte=timezone.now()),
        Rating: Q(games=0),
        Adjustment: every_row,
        AuditEntry: every_row,
        ImportedName: every_row,
        Notice: every_row,
    }


def _list_unused(castle: Castle, ids: list[int]) -> list[int]:
    """Return the ids of those players to whom only disposable rows refer, in any model."""
    unused, disposable = set(ids), _get_disposable_rows(castle)
    for model in apps.get_models(include_auto_created=True):
        for field in model._meta.concrete_fields:
            if field.related_model is Player:
                rows = model._base_manager.filter(**{f"{field.name}__in": pack_ids(ids)})
                if field.name == "player" and model in disposable:
                    rows = rows.exclude(disposable[model])
                unused.difference_update(rows.order_by().values_list(field.name, flat=True).distinct())
    return sorted(unused)


def _delete_players(castle: Castle, ids: list[int]) -> None:
    lock_castle_alone(castle)
    # A pending change has no foreign key, so it is looked for here.
    pending = PendingChange.objects.filter(player_id__in=pack_ids(ids)).values("player_id")
    players = Player.objects.filter(pk__in=pack_ids(ids), user=None, guardian=None, gone="")
    locked = players.exclude(pk__in=pending).select_for_update().order_by("pk")
    names = dict(locked.values_list("pk", "search_name"))
    for model, disposable in _get_disposable_rows(castle).items():
        model._base_manager.filter(disposable, player__in=pack_ids(names)).delete()
    delete_rows(Player, names)
    mark_namesakes(*names.values())
