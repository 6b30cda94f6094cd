from collections.abc import Iterator

from ratings.engine.disciplines import DESCRIPTIONS
from ratings.engine.rules import GAMES_FOR_A_NUMBER, Standing
from ratings.models import Adjustment


def adjustment(
    discipline: str, player_id: int, was: Standing, now: Standing, cause: str, game_id: int | None = None
) -> Iterator[Adjustment]:
    """The line that a player is owed, if the number that they could see has moved."""
    shown = DESCRIPTIONS[discipline].shown
    change = round(shown(now.rating)) - round(shown(was.rating))
    if change and min(was.games, now.games) >= GAMES_FOR_A_NUMBER:
        yield Adjustment(
            player_id=player_id, discipline=discipline, cause=cause, change=change, game_id=game_id
        )
