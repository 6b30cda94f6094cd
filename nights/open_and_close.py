"""Opening and closing a night."""

from collections.abc import Collection

from django.db import transaction
from django.utils import timezone

from accounts.models import Player
from castles.access import require_open, require_organizer
from castles.audit_log import Action, log_action
from castles.disciplines import require_played_at
from castles.locks import lock_castle
from castles.models import Castle, Invitation
from games.locks import lock_game
from games.permissions import may_accept_report
from games.rulings import uphold_claim
from nights.locks import lock_evening
from nights.models import Night
from nights.night_games import get_unfinished_games
from nights.night_settings import NightSettings


@transaction.atomic
def open_night(*, actor: Player, castle: Castle, discipline: str | None = None) -> Night:
    """Open or reopen today's night, and return it. If it is open already, nothing changes.

    A new night takes its settings from the discipline's last one, and any older night of the discipline is
    closed. Raise PermissionDenied unless the actor is an organizer, and ValidationError if the Castle is
    closed or does not play the discipline.
    """
    require_organizer(actor, castle)
    lock_castle(castle)
    castle.refresh_from_db(fields=["is_closed"])
    require_open(castle)
    discipline, today = require_played_at(castle, discipline), castle.day_of(timezone.now())
    nights = castle.nights.filter(discipline=discipline)
    nights.filter(closed_at=None).exclude(day=today).update(closed_at=timezone.now())
    last = nights.first() or Night()
    last_settings = {name: getattr(last, name) for name in NightSettings.__annotations__}
    night, is_new = castle.nights.get_or_create(discipline=discipline, day=today, defaults=last_settings)
    if is_new or night.closed_at:
        night.closed_at = None
        night.save(update_fields=["closed_at"])
        log_action(castle, actor, Action.NIGHT_OPENED)
    # The poster and the TV need a code to show.
    if not castle.invitations.exists():
        Invitation.objects.create(castle=castle)
    return night


@transaction.atomic
def close_night(*, actor: Player, night: Night, claims: Collection[int] = ()) -> int:
    """Close the night, uphold the one-sided reports whose ids are in `claims`, and return how many.

    A report that has been changed or disputed since the organizer saw it is skipped. Raise PermissionDenied
    unless the actor is an organizer.
    """
    require_organizer(actor, night.castle)
    lock_evening(night)
    if Night.objects.filter(pk=night.pk, closed_at=None).update(closed_at=timezone.now()):
        log_action(night.castle, actor, Action.NIGHT_CLOSED)
    night.refresh_from_db()
    accepted = 0
    for game in get_unfinished_games(night):
        lock_game(game)
        if may_accept_report(actor, game) and game.claims[0].pk in claims:
            uphold_claim(actor=actor, game=game, claim_id=game.claims[0].pk)
            accepted += 1
    return accepted


def close_forgotten_night(night: Night) -> None:
    """Mark a night whose day has ended as closed. It upholds nothing: no time-out confirms a game."""
    Night.objects.filter(pk=night.pk, closed_at=None).update(closed_at=night.castle.end_of(night.day))
