"""A game from outside a player's membership waits for them: when it does, and accepting many at once."""

from django.core.exceptions import ValidationError
from django.db import transaction

from accounts.models import Player
from games.inbox import get_rulings_to_accept
from games.locks import lock_game
from games.models import Game, Status
from games.reports import add_report
from games.terms import Result, Terms


def must_accept_ruling(game: Game, terms: Terms, player: Player) -> bool:
    """Return whether the ruling has to wait for this player to accept it.

    Ratings span Castles, so a Castle cannot give a player with a voice a game dated outside their membership.
    That does not apply if they have reported this game for that day, or it is confirmed for that day already.
    """
    if terms.is_void or not player.has_voice:
        return False
    acknowledged_times = [
        statement.played_at
        for statement in game.record.filter(player=player).exclude(result=Result.VOID)
        if player in statement.players
    ]
    if game.status == Status.CONFIRMED and player in game.players:
        acknowledged_times.append(game.played_at)
    if game.castle.day_of(terms.played_at) in map(game.castle.day_of, acknowledged_times):
        return False
    membership = game.castle.memberships.filter(player=player).first()
    return membership is None or not membership.covers(terms.played_at)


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
