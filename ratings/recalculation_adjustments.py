"""Adjustments: the recalculation lines that tell a player why their number moved without a new game.

The worker and the rebuild create them here, so that a correction is never mistaken for the effect of the
player's latest game. `games.adjustments` prepares them for pages and the API.
"""

from collections.abc import Iterable, Iterator

from accounts.models import Player
from core.bulk import pack_ids
from ratings.engine.disciplines import DESCRIPTIONS
from ratings.engine.rules import GAMES_FOR_A_NUMBER, Standing
from ratings.models import Adjustment, Cause

Reason = tuple[str, int | None]
"""A cause, and the game that it is about, if it is about one."""

# Each of these causes is one act that changes many games, and may change a starting level too.
_ABOUT_MANY_GAMES = {Cause.IMPORTED, Cause.UNDONE, Cause.MERGED}


def build_adjustment(
    discipline: str, player_id: int, old: Standing, now: Standing, cause: str, game_id: int | None = None
) -> Iterator[Adjustment]:
    """Yield one unsaved adjustment if the shown number has changed or gone, and otherwise nothing.

    A player who had only tally marks gets none, because they had no number to compare with.
    """
    if old.games < GAMES_FOR_A_NUMBER:
        return
    number = DESCRIPTIONS[discipline].number
    change = number(now.rating) - number(old.rating) if now.games >= GAMES_FOR_A_NUMBER else None
    if change != 0:
        yield Adjustment(
            player_id=player_id, discipline=discipline, cause=cause, change=change, game_id=game_id
        )


def rewind_latest_games(now: Standing, new_games: dict[int, Standing]) -> tuple[Standing, set[int]]:
    """Return the standing before the new games at the end of a player's history, and those games' ids.

    `new_games` maps each newly added game's id to the player's standing after it. A game at the end shows its
    own change, so an adjustment must not include that change again. A game added earlier in the history is
    not rewound: all later games are rated again, so its own change does not explain the move.
    """
    rewound_ids = set()
    for game_id, after in sorted(new_games.items(), key=lambda item: -item[1].games):
        if after.games <= GAMES_FOR_A_NUMBER or (after.games, after.rating) != (now.games, now.rating):
            break
        now = now._replace(rating=after.before, games=after.games - 1)
        rewound_ids.add(game_id)
    return now, rewound_ids


def combine_reasons(reasons: set[Reason]) -> Reason:
    """Return the one reason to show, given the reasons of the changes to the player's own history.

    If there are none, the move came through an opponent, and the cause is `KNOCK_ON`.
    """
    causes = {cause for cause, _game_id in reasons} - {Cause.LEVEL}
    if len(causes) == 1 and causes <= _ABOUT_MANY_GAMES:
        return causes.pop(), None
    if len(reasons) > 1:
        return Cause.SEVERAL, None
    return next(iter(reasons), (Cause.KNOCK_ON, None))


def save_adjustments(adjustments: Iterable[Adjustment]) -> None:
    """Save the adjustments, except those of merged or erased players, which nobody could read."""
    if adjustments := list(adjustments):
        present = Player.objects.filter(
            pk__in=pack_ids(adjustment.player_id for adjustment in adjustments), gone=""
        )
        present_ids = set(present.values_list("pk", flat=True))
        Adjustment.objects.bulk_create(
            adjustment for adjustment in adjustments if adjustment.player_id in present_ids
        )
