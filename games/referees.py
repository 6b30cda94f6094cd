"""Naming a referee: an uninvolved member who may rule on one game once both sides have named them."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import Player
from games import notices
from games.locks import lock_game
from games.models import Game, Statement
from games.permissions import is_involved, require_members, require_side
from games.statements import add_statement

Kind = Statement.Kind


@transaction.atomic
def name_referee(*, actor: Player, game: Game, referee: Player, player: Player | None = None) -> None:
    """Propose a referee for one side, or accept the other side's by naming the same one.

    Whoever may report for that side may call it; anyone else gets PermissionDenied. Raise ValidationError if
    nothing is left to decide, if the referee is not another uninvolved member with a login, or if the actor
    has named one for the other side already.
    """
    lock_game(game, actor)
    side = require_side(actor, game, player)
    if not game.open_since:
        raise ValidationError(_("This game has nothing left to decide."), code="nothing_to_decide")
    require_members(game.castle, [referee])
    if not referee.has_login or is_involved(referee, game) or referee == actor:
        raise ValidationError(
            _("A referee is another member with a login, from outside the game."), code="bad_referee"
        )
    named_for_opponent = game.record.filter(kind=Kind.REFEREE, by=actor, player=game.opponent_of(side))
    if named_for_opponent.exists():
        raise ValidationError(_("Someone else must accept for the other player."), code="both_sides")
    add_statement(game, Kind.REFEREE, actor, game.latest_terms, player=side, referee=referee)
    setattr(game, "first_nominee" if side == game.first else "second_nominee", referee)
    game.save(update_fields=["first_nominee", "second_nominee"])
    recipient, outcome = (referee, "named") if game.referee else (game.opponent_of(side), "proposed")
    notices.notify_of_game(game, [recipient], notices.Kind.REFEREE, outcome, apart_from=actor)
