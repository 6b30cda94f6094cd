"""The row lock that every change to a game takes first."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.locks import block_merges
from games.models import Game


def lock_game(game: Game, actor: Player | None = None) -> None:
    """Lock the game until the transaction ends, and reload it in place.

    Raise ValidationError if the game was deleted, or the actor merged or erased, since the request began.
    """
    castle = game.castle
    block_merges(castle)
    try:
        game.refresh_from_db(from_queryset=Game.objects.select_for_update(no_key=True))
    except Game.DoesNotExist:
        raise ValidationError(_("This game has just been deleted."), code="game_gone") from None
    game.castle = castle
    players = Player.objects.in_bulk([game.first_id, game.second_id, *([actor.pk] if actor else [])])
    if actor and players[actor.pk].gone:
        raise ValidationError(_("Your player has just been merged or erased."), code="player_gone")
    game.recognise(players.values())
    forget_claims(game)


def forget_claims(game: Game) -> None:
    """Drop the cached `Game.claims`, so that the next use reads them again."""
    game.__dict__.pop("claims", None)
