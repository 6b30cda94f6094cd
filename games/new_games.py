"""A new game, and the question that it raises: has someone added this one already?"""

from dataclasses import replace
from datetime import date, datetime
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.access import is_organizer, require_open
from castles.disciplines import require_played_at
from castles.locks import block_merges
from castles.models import Castle
from core.hashing import make_digest
from games.access import is_involved, may_rule, require_members
from games.dates import resolve_played_at
from games.models import Game
from games.night_defaults import get_night_board_size
from games.rematches import find_same_game
from games.reports import report_result
from games.rulings import rule_on_game
from games.terms import SCORES, Changes, Terms


@transaction.atomic
def add_game(
    *,
    actor: Player,
    castle: Castle,
    first: Player,
    second: Player,
    result: str,
    discipline: str | None = None,
    played_at: date | datetime | None = None,
    colours_known: bool | None = None,
    friendly: bool = False,
    handicap: str | None = None,
    komi: float | None = None,
    board_size: int | None = None,
    tapped_at: datetime | None = None,
    key: str = "",
    same_as: int | None = None,
    rematch_of: int = 0,
    **details: Any,
) -> Game:
    """From a player, guardian or witness this is a report. From an uninvolved organizer it is a ruling.

    `tapped_at` is what "now" was for a result that has waited on a phone.
    """
    if result not in SCORES:
        raise ValidationError(_("Say what the result was."), code="bad_result")
    discipline = require_played_at(castle, discipline)
    require_open(castle)
    block_merges(castle, actor, first, second)
    # A guardian need not be a member.
    is_guardian = actor.pk in (first.guardian_id, second.guardian_id)
    require_members(castle, [first, second] if is_guardian else [actor, first, second])
    # Two phones adding the same game take turns here, so the second finds the first's.
    list(Player.objects.select_for_update(no_key=True).filter(pk__in=[first.pk, second.pk]).order_by("pk"))
    said = Changes(
        result,
        colours_known=colours_known,
        friendly=friendly,
        handicap=handicap or "",
        komi=komi,
        board_size=board_size,
        details=details,
    )
    request = make_digest(
        key, actor.pk, castle.pk, discipline, first.pk, second.pk, played_at, said, *sorted(details.items())
    )
    if key and (earlier := Game.objects.filter(record__key=request).first()):
        return earlier

    organizes = is_organizer(actor, castle)
    moment = resolve_played_at(castle, played_at or tapped_at, any_time_back=organizes)
    if board_size is None:
        said = replace(said, board_size=get_night_board_size(castle, discipline, castle.day_of(moment)))
    terms = said.applied_to(Terms(discipline, first, second, "", moment), castle, any_time_back=organizes)
    if not (organizes or is_involved(actor, terms)) and first.has_voice and second.has_voice:
        raise PermissionDenied(_("Both players have a login, so they report this game themselves."))

    game = find_same_game(actor, castle, terms, same_as, rematch_of, is_dated=played_at is not None)
    if game is None:
        game = castle.games.create(day=castle.day_of(moment), **replace(terms, result="").as_fields())
    # What the actor left unsaid is as the game has it.
    changes = Changes(
        terms.winner or result,
        friendly=friendly or None,
        handicap=handicap,
        komi=komi,
        board_size=board_size,
        details=details,
    )
    # Naming the players the other way round must not hand a board's handicap to its giver.
    keeps_handicap = handicap is None and not game.description.is_even(game.terms.odds)
    if terms.colours_known and not keeps_handicap:
        changes = replace(changes, first=first, colours_known=True)
    (rule_on_game if may_rule(actor, game) else report_result)(
        actor=actor, game=game, changes=changes, key=request if key else None
    )
    return game


def find_unreported_board(castle: Castle, discipline: str, one: Player, other: Player) -> Game | None:
    """Tonight's pairing of these two, if nobody has said how it went."""
    today = castle.games.between(one, other).filter(discipline=discipline, day=castle.day_of(timezone.now()))
    return today.filter(record=None, is_called_off=False).order_by("pk").last()
