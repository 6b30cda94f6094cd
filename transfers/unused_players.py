"""Deletes players whom an undone import made, if nothing that matters has come to refer to them."""

from django.apps import apps
from django.db import transaction
from django.db.models import Model, Q
from django.utils import timezone

from accounts.models import Player, mark_namesakes
from castles.locks import lock_players_and_castles
from castles.models import AccessLink, AuditEntry, Castle, Membership, Notice
from games.models import ImportedName
from ratings.models import Adjustment, PendingChange, Rating


@transaction.atomic
def delete_unused_players(castle: Castle, ids: list[int]) -> None:
    """Delete those of these players who have no login, guardian or anything else of their own."""
    lock_players_and_castles(also=[castle])
    players = Player.objects.filter(pk__in=ids, user=None, guardian=None, gone="")
    # Locked before anything is checked, so that no row can come to refer to them in between.
    names = dict(players.select_for_update().order_by("pk").values_list("pk", "search_name"))
    unused = names.keys() - _ids_in_use(castle, list(names))
    AuditEntry.objects.filter(player__in=unused).delete()
    Player.objects.filter(pk__in=unused).delete()
    mark_namesakes(*(names[pk] for pk in unused))


def _ids_in_use(castle: Castle, ids: list[int]) -> set[int | None]:
    """Any reference keeps a player, even from a model added later, unless it is listed here."""
    always = Q(pk__isnull=False)
    goes_with_player: dict[tuple[type[Model], str], Q] = {
        (Membership, "player"): Q(castle=castle),
        (AccessLink, "player"): Q(expires_at__lte=timezone.now()),
        (Rating, "player"): Q(games=0),
        (Adjustment, "player"): always,
        (AuditEntry, "player"): always,
        (ImportedName, "player"): always,
        (Notice, "player"): always,
    }
    in_use = set(PendingChange.objects.filter(player_id__in=ids).values_list("player_id", flat=True))
    for model in apps.get_models(include_auto_created=True):
        for field in model._meta.concrete_fields:
            if field.related_model is Player:
                rows = model._base_manager.filter(**{f"{field.name}__in": ids})
                keeping = rows.exclude(goes_with_player.get((model, field.name), Q()))
                in_use.update(keeping.order_by().values_list(field.name, flat=True).distinct())
    return in_use
