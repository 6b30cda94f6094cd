from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import Player, mark_namesakes
from castles.access import get_current_memberships, require_organizer
from castles.locks import lock_players_and_castles
from castles.models import Castle, Membership, Notice
from castles.notices import notify_player
from games.models import Statement
from people.anonymization import anonymize_player


def has_games(castle: Castle) -> bool:
    """Return whether any game here has a statement. An unreported pairing does not count."""
    return Statement.objects.filter(game__castle=castle).exists()


@transaction.atomic
def delete_castle(*, actor: Player, castle: Castle) -> None:
    """Delete a Castle that has no games, and erase its players who have no voice and no other Castle.

    Raise PermissionDenied unless the actor is an organizer, and ValidationError if it has games.
    """
    lock_players_and_castles(also=[castle])
    require_organizer(actor, castle)
    if has_games(castle):
        raise ValidationError(
            _("A Castle that has games cannot be deleted. Close it instead."), code="has_games"
        )
    players = Player.objects.filter(memberships__castle=castle)
    for membership in get_current_memberships(castle):
        notify_player(membership.player, Notice.Kind.MEMBERSHIP, "deleted", apart_from=actor)
    in_other_castles = Membership.objects.exclude(castle=castle).values("player")
    for player in players.filter(user=None, guardian=None, gone="").exclude(pk__in=in_other_castles):
        anonymize_player(player)
    search_names = set(players.values_list("search_name", flat=True))
    castle.games.all().delete()
    castle.imports.all().delete()
    castle.delete()
    mark_namesakes(*search_names)
