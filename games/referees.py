from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import Player
from games import notices
from games.access import is_involved, require_members, require_side
from games.locks import lock_game
from games.models import Game, Statement
from games.statements import add_statement

Kind = Statement.Kind


@transaction.atomic
def name_referee(*, actor: Player, game: Game, referee: Player, player: Player | None = None) -> None:
    """Propose a referee, or accept the other side's by naming the same one."""
    lock_game(game, actor)
    side = require_side(actor, game, player)
    if not game.open_since:
        raise ValidationError(_("This game has nothing left to decide."), code="nothing_to_decide")
    require_members(game.castle, [referee])
    if not referee.has_login or is_involved(referee, game) or referee == actor:
        raise ValidationError(
            _("A referee is another member with a login, from outside the game."), code="bad_referee"
        )
    namings = game.record.filter(kind=Kind.REFEREE, by=actor, player=game.opponent_of(side))
    if namings.exists():
        raise ValidationError(_("Someone else must accept for the other player."), code="both_sides")
    add_statement(game, Kind.REFEREE, actor, game.latest_terms, player=side, referee=referee)
    setattr(game, "first_nominee" if side == game.first else "second_nominee", referee)
    game.save(update_fields=["first_nominee", "second_nominee"])
    told, outcome = (referee, "named") if game.referee else (game.opponent_of(side), "proposed")
    notices.notify_of_game(game, [told], notices.Kind.REFEREE, outcome, apart_from=actor)
