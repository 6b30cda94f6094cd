from django.core.exceptions import ValidationError
from django.db import transaction

from accounts.models import Player
from games.inbox import get_rulings_to_accept
from games.locks import lock_game
from games.reports import add_report


@transaction.atomic
def accept_games(*, actor: Player, up_to: int | None = None) -> int:
    """Accept the games entered for the actor. `up_to` is the last claim they were shown."""
    # Castle by Castle, which is the order that `castles/locks.py` asks for.
    rulings = get_rulings_to_accept(actor).select_related("game").order_by("game__castle", "game")
    accepted = 0
    for ruling in rulings.filter(pk__lte=up_to) if up_to else rulings:
        game = ruling.game
        try:
            lock_game(game, actor)
        except ValidationError as refusal:
            # Its import is being undone, which is no reason to refuse the others.
            if refusal.code == "game_gone":
                continue
            raise
        for side in ruling.awaited:
            if ruling in game.claims and actor.acts_for(side) and not game.word_of(side):
                add_report(actor, game, side, ruling.terms)
                accepted += 1
                break
    return accepted
