"""Taking up a game that has lapsed, which a waiting game does after `LAPSES_AFTER`."""

from django.db import transaction
from django.utils import timezone

from accounts.models import Player
from castles.access import is_organizer
from games import notices
from games.locks import lock_game
from games.models import Game, Statement
from games.permissions import require_side
from games.statements import add_statement

Kind = Statement.Kind


@transaction.atomic
def revive_game(*, actor: Player, game: Game) -> None:
    """Put a lapsed game back in the inboxes and ask for its confirmation again. Leave any other as it is.

    An organizer may, and so may anyone who can report on the game. Others get PermissionDenied.
    """
    lock_game(game, actor)
    if not is_organizer(actor, game.castle):
        require_side(actor, game)
    if game.has_lapsed:
        add_statement(game, Kind.REVIVE, actor, game.latest_terms)
        game.open_since = timezone.now()
        game.save(update_fields=["open_since"])
        notices.ask_to_confirm_again(game, actor)
