"""An organizer's review of results for patterns that farming points would leave."""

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
_WINS_FROM_ONE, _WINS_FROM_STRANGERS = 6, 3


class HintKind(models.TextChoices):
    ONE_OPPONENT = "one_opponent", _("Most of their wins are against one opponent")
    LONE_ACCOUNTS = "lone_accounts", _("Most of their wins are against players who play nobody else")


@dataclass(frozen=True)
class Hint:
    player: Player
    kind: HintKind
    opponents: list[Player]
    wins: int
    all_wins: int
    discipline: str


def find_farming_hints(organizer: Player, castle: Castle) -> list[Hint]:
    """From counted results alone, so that a hint cannot give away a hidden rating."""
    require_organizer(organizer, castle)
    return [hint for discipline in castle.disciplines for hint in _hints_in(castle, discipline)]


def _hints_in(castle: Castle, discipline: str) -> list[Hint]:
    recent = castle.games.filter(
        discipline=discipline, played_at__gt=timezone.now() - _HINTS_LOOK_BACK, pk__in=get_counted_game_ids()
    )
    decisive = recent.for_rating().exclude(result=Result.DRAW).values_list("first", "second", "result")
    pairs = [(one, other) if result == Result.FIRST_WON else (other, one) for one, other, result in decisive]
    players = Player.objects.in_bulk({each for pair in pairs for each in pair})
    beaten: defaultdict[Player, Counter[Player]] = defaultdict(Counter)
    for winner, loser in pairs:
        beaten[players[winner]][players[loser]] += 1

    circles: defaultdict[int, set[int]] = defaultdict(set)
    losers = {loser for _winner, loser in pairs}
    everywhere = Game.objects.for_rating().filter(
        models.Q(first__in=losers) | models.Q(second__in=losers), discipline=discipline
    )
    for first, second in everywhere.values_list("first", "second").distinct():
        circles[first].add(second)
        circles[second].add(first)

    hints = []
    for player, victims in sorted(beaten.items(), key=lambda item: item[0].search_name):
        # Two who beat each other in turn gain nothing from it.
        donors = [
            each for each, wins in victims.most_common() if wins >= 3 * beaten.get(each, Counter())[player]
        ]
        lone = [each for each in donors if circles[each.pk] == {player.pk}]
        for kind, opponents, least in (
            (HintKind.LONE_ACCOUNTS, lone, _WINS_FROM_STRANGERS),
            (HintKind.ONE_OPPONENT, donors[:1], _WINS_FROM_ONE),
        ):
            wins = sum(victims[each] for each in opponents)
            if wins >= least and 2 * wins > victims.total():
                hints.append(Hint(player, kind, opponents, wins, victims.total(), discipline))
                break
    return hints
