"""Hints for organizers about results that look like farming rating points from willing opponents."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import timedelta

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Player
from castles.access import require_organizer
from castles.models import Castle
from games.models import Game
from games.terms import Result
from ratings.ledger import get_counted_game_ids

_HINTS_LOOK_BACK = timedelta(days=90)
# The fewest wins that give each kind of hint.
_WINS_FROM_ONE_OPPONENT = 6
_WINS_FROM_LONE_ACCOUNTS = 3


class HintKind(models.TextChoices):
    ONE_OPPONENT = "one_opponent", _("Most of their wins are against one opponent")
    LONE_ACCOUNTS = "lone_accounts", _("Most of their wins are against players who play nobody else")


@dataclass(frozen=True)
class Hint:
    """A player who got `wins` of their recent `all_wins`, more than half, against `opponents`."""

    player: Player
    kind: HintKind
    opponents: list[Player]
    wins: int
    all_wins: int
    discipline: str


def find_farming_hints(organizer: Player, castle: Castle) -> list[Hint]:
    """Return the hints for each of the Castle's disciplines. Raise PermissionDenied for a non-organizer.

    They are based on counted results alone, so that a hint cannot reveal a hidden rating.
    """
    require_organizer(organizer, castle)
    return [hint for discipline in castle.disciplines for hint in _find_hints_in(castle, discipline)]


def _find_hints_in(castle: Castle, discipline: str) -> list[Hint]:
    recent = castle.games.filter(
        discipline=discipline, played_at__gt=timezone.now() - _HINTS_LOOK_BACK, pk__in=get_counted_game_ids()
    )
    decisive = recent.for_rating().exclude(result=Result.DRAW).values_list("first", "second", "result")
    pairs = [(one, other) if result == Result.FIRST_WON else (other, one) for one, other, result in decisive]
    players = Player.objects.in_bulk({each for pair in pairs for each in pair})
    beaten: defaultdict[Player, Counter[Player]] = defaultdict(Counter)
    for winner, loser in pairs:
        beaten[players[winner]][players[loser]] += 1

    opponents_of: defaultdict[int, set[int]] = defaultdict(set)
    losers = {loser for _winner, loser in pairs}
    games_of_losers = Game.objects.for_rating().filter(
        models.Q(first__in=losers) | models.Q(second__in=losers), discipline=discipline
    )
    for first, second in games_of_losers.values_list("first", "second").distinct():
        opponents_of[first].add(second)
        opponents_of[second].add(first)

    hints = []
    for player, wins_against in sorted(beaten.items(), key=lambda item: item[0].search_name):
        # Players who beat each other in turn gain nothing, so only scores of three to one or more count.
        donors = [
            each
            for each, wins in wins_against.most_common()
            if wins >= 3 * beaten.get(each, Counter())[player]
        ]
        lone = [each for each in donors if opponents_of[each.pk] == {player.pk}]
        for kind, opponents, fewest_wins in (
            (HintKind.LONE_ACCOUNTS, lone, _WINS_FROM_LONE_ACCOUNTS),
            (HintKind.ONE_OPPONENT, donors[:1], _WINS_FROM_ONE_OPPONENT),
        ):
            wins = sum(wins_against[each] for each in opponents)
            if wins >= fewest_wins and 2 * wins > wins_against.total():
                hints.append(Hint(player, kind, opponents, wins, wins_against.total(), discipline))
                break
    return hints
