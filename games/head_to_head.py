"""A player's wins, draws and losses against each opponent."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from accounts.models import Player
from games.access import get_known_games
from games.player_history import score_result


@dataclass(frozen=True)
class HeadToHead:
    opponent: Player
    won: int
    drawn: int
    lost: int


def count_head_to_head(viewer: Player | None, player: Player, discipline: str) -> list[HeadToHead]:
    """Return the player's score against each opponent, over the games for rating that the viewer knows.

    The viewer comes first if they are an opponent, and then the most played.
    """
    games = get_known_games(viewer).of(player).for_rating().filter(discipline=discipline)
    scores: defaultdict[int, Counter[float | None]] = defaultdict(Counter)
    for first, second, result in games.values_list("first", "second", "result"):
        is_first = first == player.pk
        scores[second if is_first else first][score_result(result, is_first=is_first)] += 1
    opponents = sorted(
        Player.objects.in_bulk(scores).values(),
        key=lambda each: (each != viewer, -scores[each.pk].total(), each.search_name, each.pk),
    )
    return [
        HeadToHead(each, scores[each.pk][1], scores[each.pk][0.5], scores[each.pk][0]) for each in opponents
    ]
