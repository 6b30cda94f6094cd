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
    """A pairing that nobody has reported is no game yet."""
    return Statement.objects.filter(game__castle=castle).exists()


@transaction.atomic
def delete_castle(*, actor: Player, castle: Castle) -> None:
    """For an organizer. Its players with no login, who are nowhere else, are erased with it.

    Raises ValidationError if it has games.
    """
    lock_players_and_castles(also=[castle])
    require_organizer(actor, castle)
    if has_games(castle):
        raise ValidationError(
            _("A Castle that has games cannot be deleted. Close it instead."), code="has_games"
        )
    people = Player.objects.filter(memberships__castle=castle)
    for membership in get_current_memberships(castle):
        notify_player(membership.player, Notice.Kind.MEMBERSHIP, "deleted", apart_from=actor)
    elsewhere = Membership.objects.exclude(castle=castle).values("player")
    for player in people.filter(user=None, guardian=None, gone="").exclude(pk__in=elsewhere):
        anonymize_player(player)
    names = set(people.values_list("search_name", flat=True))
    castle.games.all().delete()
    castle.imports.all().delete()
    castle.delete()
    mark_namesakes(*names)
