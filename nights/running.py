"""Opening and closing a night, and what an organizer sets up around it."""

from collections.abc import Collection
from typing import TypedDict, Unpack

from django.core.exceptions import ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from castles import news
from castles.access import require_open, require_organizer, require_played_at
from castles.audit import Action, log
from castles.locks import keep_players, lock_castle
from castles.models import Castle, Invitation
from games.access import is_involved, require_members
from games.models import Game, Status
from games.rulings import uphold
from games.settling import lock
from nights.access import lock_evening
from nights.models import KeepApart, Night, Screen
from nights.results import unfinished
from nights.room import Room
from ratings.engine.disciplines import Odds
from ratings.levels import refusing


class Habits(TypedDict, total=False):
    mode: str
    juniors_apart: bool
    with_handicaps: bool
    board_size: int | None


@transaction.atomic
def open_night(*, actor: Player, castle: Castle, discipline: str | None = None) -> Night:
    """Today's, paired as the last one was. Opening it twice is harmless. A closed Castle refuses."""
    require_organizer(actor, castle)
    lock_castle(castle)
    castle.refresh_from_db(fields=["is_closed"])
    require_open(castle)
    discipline, today = require_played_at(castle, discipline), castle.day_of(timezone.now())
    nights = castle.nights.filter(discipline=discipline)
    nights.filter(closed_at=None).exclude(day=today).update(closed_at=timezone.now())
    last = nights.first() or Night()
    habits = {name: getattr(last, name) for name in Habits.__annotations__}
    night, is_new = castle.nights.get_or_create(discipline=discipline, day=today, defaults=habits)
    if is_new or night.closed_at:
        night.closed_at = None
        night.save(update_fields=["closed_at"])
        log(castle, actor, Action.NIGHT_OPENED)
    # The poster and the TV need a code to show.
    if not castle.invitations.exists():
        Invitation.objects.create(castle=castle)
    return night


@transaction.atomic
def change_night(*, actor: Player, night: Night, **changes: Unpack[Habits]) -> None:
    """Change how a night is paired. Boards in play stay as they are, and so does the queue."""
    require_organizer(actor, night.castle)
    if changes.get("with_handicaps") and not night.description.handicaps:
        raise ValidationError(_("This game has no handicaps."), code="bad_terms")
    with refusing("bad_terms"):
        night.description.checked(Odds(board_size=changes.get("board_size")))
    lock_evening(night)
    if changes.get("mode", night.mode) != night.mode:
        _store_queue(night)
    for name, value in changes.items():
        setattr(night, name, value)
    night.save(update_fields=list(changes))
    news.announce(night.castle_id)


def _store_queue(night: Night) -> None:
    """Whether someone waits after a game is worked out from the mode, so a new mode would drop them."""
    for person in Room(night).waiting:
        if person.attendance.state != person.state:
            night.attendance.filter(player=person.player).update(state=person.state, since=person.since)


@transaction.atomic
def close_night(*, actor: Player, night: Night, claims: Collection[int] = ()) -> int:
    """Rule for the one-sided reports among `claims`, and say how many. One that has changed since is left."""
    require_organizer(actor, night.castle)
    lock_evening(night)
    if Night.objects.filter(pk=night.pk, closed_at=None).update(closed_at=timezone.now()):
        news.announce(night.castle_id)
        log(night.castle, actor, Action.NIGHT_CLOSED)
    night.refresh_from_db()
    accepted = 0
    for game in unfinished(night):
        lock(game)
        if can_accept(actor, game) and game.claims[0].pk in claims:
            uphold(actor=actor, game=game, claim_id=game.claims[0].pk)
            accepted += 1
    return accepted


def can_accept(organizer: Player, game: Game) -> bool:
    return game.status == Status.WAITING and not is_involved(organizer, game)


def close_forgotten(night: Night) -> None:
    """It accepts nothing: no time-out ever confirms a game."""
    Night.objects.filter(pk=night.pk, closed_at=None).update(closed_at=night.castle.end_of(night.day))


@transaction.atomic
def keep_apart(*, actor: Player, castle: Castle, first: Player, second: Player) -> KeepApart:
    require_organizer(actor, castle)
    keep_players(castle, first, second)
    require_members(castle, [first, second])
    if first == second:
        raise ValidationError(_("Choose two different players."), code="same_player")
    one, other = sorted([first, second], key=lambda player: player.pk)
    return castle.kept_apart.get_or_create(one=one, other=other)[0]


def stop_keeping_apart(*, actor: Player, castle: Castle, pair_id: int) -> None:
    require_organizer(actor, castle)
    get_object_or_404(castle.kept_apart, pk=pair_id).delete()


@transaction.atomic
def make_screen(*, actor: Player, castle: Castle) -> Screen:
    require_organizer(actor, castle)
    screen, is_new = Screen.objects.get_or_create(castle=castle)
    if is_new:
        log(castle, actor, Action.SCREEN_MADE)
    return screen


@transaction.atomic
def revoke_screen(*, actor: Player, castle: Castle) -> None:
    require_organizer(actor, castle)
    if Screen.objects.filter(castle=castle).delete()[0]:
        log(castle, actor, Action.SCREEN_REVOKED)
