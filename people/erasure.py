"""Erasing a player, and deleting a Castle with the players that only it knew.

An erased player's games and levels stay, under no name, so that nobody else's rating moves.
"""

from contextlib import suppress

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.guests import require_not_newly_recovered
from accounts.models import Gone, Player, Privacy, mark_namesakes, stricter_privacy
from castles.access import castles_over, current_memberships, require_may_decide_for, require_organizer
from castles.locks import lock_everything_of
from castles.membership import end_membership
from castles.models import AuditEntry, Castle, Membership, Notice
from castles.notices import notify_player
from games.models import Statement
from games.reporting import report
from games.terms import Changes, Result
from nights.models import State
from nights.pairing import call_off_stranded
from people.mentions import ERASED_NAME, remove_mentions
from people.references import CLEAR, DELETE, REFERENCES


@transaction.atomic
def erase(*, actor: Player, player: Player) -> None:
    """For the player, their guardian or, if they have neither, an organizer. It cannot be undone.

    Raises ValidationError for the host, and for the only organizer of a Castle that is open.
    """
    require_may_decide_for(actor, player)
    lock_everything_of(player)
    if player.gone:
        return
    require_may_decide_for(actor, player)
    require_not_newly_recovered(actor)
    require_not_newly_recovered(player)
    if player.user and player.user.is_superuser:
        raise ValidationError(_("The host's account cannot be erased."), code="is_host")
    _decline_awaited_games(actor, player)
    for membership in player.memberships.exclude(status=Membership.Status.LEFT).select_related("castle"):
        if membership.is_organizer and _is_only_theirs(membership.castle):
            delete_castle(actor=actor, castle=membership.castle)
        elif actor.acts_for(player) or membership.castle in castles_over(actor, player):
            end_membership(actor=actor, membership=membership)
    _forget(player)


def _is_only_theirs(castle: Castle) -> bool:
    return castle.memberships.count() == 1 and not has_games(castle)


def _decline_awaited_games(actor: Player, player: Player) -> None:
    """Nobody could accept them afterwards. One that had a result before keeps it."""
    awaits = Q(awaits_first=True, first=player) | Q(awaits_second=True, second=player)
    rulings = Statement.objects.filter(awaits, is_open=True).select_related("game__castle")
    for ruling in rulings if actor.acts_for(player) else ():
        with suppress(PermissionDenied):
            report(actor=actor, game=ruling.game, changes=Changes(Result.VOID), player=player)


def _forget(player: Player) -> None:
    """Take away the name, the login and whatever else is not needed for the ratings."""
    aliases = list(player.duplicates.all())
    for attendance in player.attendance.filter(night__closed_at=None).select_related("night__castle"):
        attendance.state = State.LEFT
        attendance.save(update_fields=["state"])
        call_off_stranded(attendance.night)
    player.memberships.exclude(status=Membership.Status.LEFT).update(
        status=Membership.Status.LEFT, left_at=timezone.now()
    )
    # With nobody to answer for it, a ward's rating is never public.
    player.wards.filter(privacy=Privacy.PUBLIC).update(privacy=Privacy.CASTLES)
    AuditEntry.objects.filter(castle=None, player=player).delete()
    remove_mentions(player, aliases)
    for each in [player, *aliases]:
        for reference in REFERENCES:
            if reference.on_erasure is DELETE:
                reference.rows_of(each).delete()
            elif reference.on_erasure is CLEAR:
                reference.rows_of(each).update(**{reference.field: None})
        user = each.user
        each.name, each.user, each.guardian, each.gone = ERASED_NAME, None, None, each.gone or Gone.ERASED
        each.privacy = stricter_privacy(each.privacy, Privacy.CASTLES)
        each.wants_mail = each.handicaps_from_rating = False
        each.save()
        if user:
            user.delete()


def has_games(castle: Castle) -> bool:
    """A pairing that nobody has reported is no game yet."""
    return Statement.objects.filter(game__castle=castle).exists()


@transaction.atomic
def delete_castle(*, actor: Player, castle: Castle) -> None:
    """For an organizer. Its players with no login, who are nowhere else, are erased with it.

    Raises ValidationError if it has games.
    """
    lock_everything_of(also=[castle])
    require_organizer(actor, castle)
    if has_games(castle):
        raise ValidationError(
            _("A Castle that has games cannot be deleted. Close it instead."), code="has_games"
        )
    people = Player.objects.filter(memberships__castle=castle)
    for membership in current_memberships(castle):
        notify_player(membership.player, Notice.Kind.MEMBERSHIP, "deleted", apart_from=actor)
    elsewhere = Membership.objects.exclude(castle=castle).values("player")
    for player in people.filter(user=None, guardian=None, gone="").exclude(pk__in=elsewhere):
        _forget(player)
    names = set(people.values_list("search_name", flat=True))
    castle.games.all().delete()
    castle.imports.all().delete()
    castle.delete()
    mark_namesakes(*names)
