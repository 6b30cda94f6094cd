"""Accepting, in one batch, the rulings on games that were entered from outside a player's membership."""

from django.core.exceptions import ValidationError
from django.db import transaction

from accounts.models import Player
from games.inbox import get_rulings_to_accept
from games.locks import lock_game
from games.reports import add_report


@transaction.atomic
def accept_games(*, actor: Player, up_to: int | None = None) -> int:
    """Accept the rulings that await the actor or their wards, and return how many were accepted.

    `up_to` is the id of the last ruling that they were shown, so that newer ones are not accepted unseen.
    Raise ValidationError if the actor has just been merged or erased.
    """
    # Lock Castle by Castle, in the order that `castles.locks` requires.
    rulings = get_rulings_to_accept(actor).select_related("game").order_by("game__castle", "game")
    accepted = 0
    for ruling in rulings.filter(pk__lte=up_to) if up_to else rulings:
        game = ruling.game
        try:
            lock_game(game, actor)
        except ValidationError as refusal:
            # The game's import has just been undone. The other games can still be accepted.
            if refusal.code == "game_gone":
                continue
            raise
        for side in ruling.awaited:
            if ruling in game.claims and actor.acts_for(side) and not game.word_of(side):
                add_report(actor, game, side, ruling.terms)
                accepted += 1
                break
    return accepted
