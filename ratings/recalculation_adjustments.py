"""The lines that tell a player why their number moved without a new game."""

from collections.abc import Iterable, Iterator

from accounts.models import Player
from core.bulk import pack_ids
from ratings.engine.disciplines import DESCRIPTIONS
from ratings.engine.rules import GAMES_FOR_A_NUMBER, Standing
from ratings.models import Adjustment, Cause

Reason = tuple[str, int | None]
"""A cause, and the game that it is about, if it is about one."""

# Each of these is one act that changes many games, and may change a starting level too.
_ABOUT_MANY_GAMES = {Cause.IMPORTED, Cause.UNDONE, Cause.MERGED}


def build_adjustment(
    discipline: str, player_id: int, was: Standing, now: Standing, cause: str, game_id: int | None = None
) -> Iterator[Adjustment]:
    """Yield the line that a player is owed, if the number that they could see has moved or gone."""
    if was.games < GAMES_FOR_A_NUMBER:
        return
    number = DESCRIPTIONS[discipline].number
    change = number(now.rating) - number(was.rating) if now.games >= GAMES_FOR_A_NUMBER else None
    if change != 0:
        yield Adjustment(
            player_id=player_id, discipline=discipline, cause=cause, change=change, game_id=game_id
        )


def rewind_latest_games(now: Standing, new_games: dict[int, Standing]) -> tuple[Standing, set[int]]:
    """Step back over the new games that end a history and show a change of their own.

    Return the standing before them, which is a point on the player's chart, and their ids. A game that
    lands earlier is not stepped over: every later game is rated again, so its own change is not the move.
    """
    latest = set()
    for game_id, after in sorted(new_games.items(), key=lambda item: -item[1].games):
        if after.games <= GAMES_FOR_A_NUMBER or (after.games, after.rating) != (now.games, now.rating):
            break
        now = now._replace(rating=after.before, games=after.games - 1)
        latest.add(game_id)
    return now, latest


def combine_reasons(reasons: set[Reason]) -> Reason:
    """Return the one reason to give for a move that came from these changes to the player's own history."""
    causes = {cause for cause, _game_id in reasons} - {Cause.LEVEL}
    if len(causes) == 1 and causes <= _ABOUT_MANY_GAMES:
        return causes.pop(), None
    if len(reasons) > 1:
        return Cause.SEVERAL, None
    return next(iter(reasons), (Cause.KNOCK_ON, None))


def save_adjustments(lines: Iterable[Adjustment]) -> None:
    """Leave out those of merged and erased players, which nobody could read."""
    if lines := list(lines):
        present = Player.objects.filter(pk__in=pack_ids(line.player_id for line in lines), gone="")
        ids = set(present.values_list("pk", flat=True))
        Adjustment.objects.bulk_create(line for line in lines if line.player_id in ids)
