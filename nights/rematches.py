"""Pairing two players again at once, when both have tapped Rematch."""

from accounts.models import Player
from nights.boards import create_boards
from nights.models import State
from nights.room import Room


def pair_rematches(room: Room) -> None:
    """Pair the rematches that both players have asked for, with colours swapped. Call it under the lock."""
    create_boards(room.night, find_rematches(room))


def find_rematches(room: Room) -> list[tuple[Player, Player]]:
    """Return the pairs who have both asked for a rematch of their last game, with colours swapped."""
    last_games = {
        each.player: each.boards[-1].game
        for each in room.waiting
        if each.state == State.REMATCH and each.boards
    }
    return [
        (game.second, game.first)
        for game in set(last_games.values())
        if all(last_games.get(player) == game for player in game.players)
    ]
