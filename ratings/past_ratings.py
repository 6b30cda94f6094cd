"""Ratings as they stood at a past time, and what each game did to them, read from the ledger.

Like `ratings.visibility`, whose rules these functions apply, they return only what the viewer may see today.
"""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple

from django.db.models import OuterRef, Subquery

from accounts.models import Player
from core.bulk import pack_ids
from core.queries import filter_by_players
from ratings import ledger
from ratings.engine.disciplines import DESCRIPTIONS
from ratings.engine.rules import GAMES_FOR_A_NUMBER, Played, Standing, is_settled
from ratings.engine.timestamps import from_micros, to_micros
from ratings.models import Entry, get_constants
from ratings.visibility import ShownRating, get_visible_players


class PastRating(NamedTuple):
    shown: ShownRating = ShownRating()
    # The time of the last counted game, or None if there was none.
    last_played_at: datetime | None = None


def get_ratings_at(
    viewer: Player | None, discipline: str, player_ids: Iterable[int], moment: datetime
) -> dict[int, PastRating]:
    """Return the ratings just before `moment` by player id, without those that the viewer may not see."""
    at = to_micros(moment)
    # A rank reset is an entry too. It sets the rating, but it is no game.
    counted = Entry.objects.filter(discipline=discipline, at__lt=at).exclude(first_games=None)
    games = counted.filter(restart=None)
    rows = list(
        get_visible_players(viewer)
        .filter(pk__in=pack_ids(player_ids))
        .values_list(
            "pk",
            *(
                Subquery(each.filter(**{side: OuterRef("pk")}).order_by("-at", "-game_id").values("pk")[:1])
                for each, side in ((counted, "first_id"), (games, "first_id"), (games, "second_id"))
            ),
        )
    )
    entries = ledger.fetch_entries({each for _player_id, *ids in rows for each in ids if each})
    constants, ratings = get_constants(discipline), {}
    for player_id, *ids in rows:
        ratings[player_id] = PastRating()
        # An entry is missing if the worker has removed it since the first query.
        latest = sorted((entries[each] for each in ids if each in entries), key=lambda row: row[0][:2])
        if latest and (outcome := latest[-1][1]):
            standing = outcome[latest[-1][0].second_id == player_id]
            played = [from_micros(game.at) for game, _outcome in latest if game.restart is None]
            shown = ShownRating.of(DESCRIPTIONS[discipline], standing, is_settled(constants, standing, at))
            ratings[player_id] = PastRating(shown, max(played, default=None))
    return ratings


class Step(NamedTuple):
    """A player's shown number before and after a counted game."""

    before: int
    after: int


def stream_steps(
    viewer: Player | None, discipline: str, player_ids: Iterable[int], since: datetime, until: datetime
) -> Iterator[tuple[Played, dict[int, Step]]]:
    """Yield these players' counted games in rating order, each with its steps by player id.

    A player has a step if the viewer may see their rating, and it had a number before the game.
    """
    players = get_visible_players(viewer).filter(pk__in=pack_ids(player_ids))
    visible = set(players.values_list("pk", flat=True))
    entries = Entry.objects.filter(
        discipline=discipline, at__gte=to_micros(since), at__lt=to_micros(until), restart=None
    )
    number = DESCRIPTIONS[discipline].number
    for game, outcome in ledger.read_entries(filter_by_players(entries, visible).order_by("at", "game_id")):
        standings: dict[int, Standing] = dict(
            zip((game.first_id, game.second_id), outcome or (), strict=False)
        )
        steps = {
            player_id: Step(number(after.before), number(after.rating))
            for player_id, after in standings.items()
            if player_id in visible and after.games > GAMES_FOR_A_NUMBER
        }
        if steps:
            yield game, steps
