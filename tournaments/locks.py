"""The lock that every change to a tournament takes first."""

from django.core.exceptions import ValidationError
from django.db.models import Model
from django.utils.translation import gettext as _

from accounts.models import Player
from castles import change_stamps
from castles.locks import block_merges
from tournaments.models import Tournament


def lock_tournament(
    tournament: Tournament, *players: Player, actor: Player | None = None, for_arbiters: bool = False
) -> None:
    """Lock the tournament until the transaction ends, and reload it in place.

    The change is announced to the desks, and to `players`. With no players it is announced to everyone,
    unless it is `for_arbiters` alone. Raise ValidationError if the tournament has been deleted, or the
    actor or one of `players` merged or erased.
    """
    castle = tournament.castle
    block_merges(castle, *players, *([actor] if actor else []))
    try:
        tournament.refresh_from_db(from_queryset=Tournament.objects.select_for_update(no_key=True))
    except Tournament.DoesNotExist:
        raise ValidationError(_("This tournament has been deleted."), code="tournament_gone") from None
    tournament.castle = castle
    change_stamps.announce_change(castle.pk, [player.pk for player in players], to_desks_only=for_arbiters)


def reload_rows(*rows: Model) -> None:
    """Reload the columns of rows that were read before the lock. Raise ValidationError if one has gone."""
    for row in rows:
        columns = [field.attname for field in row._meta.concrete_fields]
        stored = row._meta.base_manager.filter(pk=row.pk).values(*columns).first()
        if stored is None:
            raise ValidationError(_("That has been removed since you opened the page."), code="gone")
        # Unlike `refresh_from_db`, this keeps the related objects that are still the right ones.
        for name, value in stored.items():
            setattr(row, name, value)
