"""The handicap to suggest, and what it does to the odds."""

from dataclasses import dataclass
from math import floor

from django.utils.translation import gettext as _

from accounts.models import Player
from castles.models import Castle
from ratings import ladder
from ratings.declared import declared_ratings
from ratings.engine import klassen
from ratings.engine.disciplines import DESCRIPTIONS, RANKED, Description, Odds
from ratings.engine.rules import GAMES_FOR_A_NUMBER, Played, first_edge, win_chance
from ratings.levels import refusing
from ratings.models import Rating, constants_of


def odds_in_words(description: Description, odds: Odds, first: object) -> str:
    handicap = description.handicaps.get(odds.handicap, "")
    values = {**odds._asdict(), "handicap": handicap and _(handicap).lower(), "first": first}
    return ", ".join(_(pattern) % values for pattern in description.in_words(odds))


class Suggester:
    """A suggestion reveals a gap. It goes by classes, by ratings if both allow, or by declared ranks."""

    def __init__(
        self, castle: Castle, discipline: str, players: list[Player], board_size: int | None = None
    ) -> None:
        self.castle, self.discipline, self.board_size = castle, discipline, board_size
        self.even = DESCRIPTIONS[discipline].checked(Odds(board_size=board_size))
        if discipline not in RANKED:
            return
        self.table = constants_of(discipline).handicap_table
        self.classes = (
            ladder.classes(castle, players) if ladder.ladder_discipline(castle) == discipline else {}
        )
        self.declared = declared_ratings(discipline, players)
        allowing = [player for player in players if player.handicaps_from_rating]
        numbered = Rating.objects.filter(
            discipline=discipline, player__in=allowing, games__gte=GAMES_FOR_A_NUMBER
        )
        self.rated = dict(numbered.values_list("player", "rating"))

    def suggest(self, one: Player, other: Player) -> tuple[Player, Player, Odds]:
        """Who moves first, who second, and on what odds. For an even game, the two come back as given."""
        if self.discipline not in RANKED:
            return one, other, self.even
        ranks = RANKED[self.discipline]
        if one in self.classes and other in self.classes:
            lead = self.classes[other] - self.classes[one]
            small = ranks.is_small(self.even)
            odds = (
                ranks.suggest(abs(lead) // 2, self.board_size, self.table) if small else klassen.odds(0, lead)
            )
        else:
            known = self.rated if one.pk in self.rated and other.pk in self.rated else self.declared
            if one.pk not in known or other.pk not in known:
                return one, other, self.even
            lead = floor(ranks.grade(known[one.pk])) - floor(ranks.grade(known[other.pk]))
            odds = ranks.suggest(
                max(abs(lead) - self.castle.handicap_reduction, 0), self.board_size, self.table
            )
        if ranks.is_even(odds):
            return one, other, odds
        weaker, stronger = (other, one) if lead > 0 else (one, other)
        return (weaker, stronger, odds) if ranks.worth(odds, self.table) > 0 else (stronger, weaker, odds)


@dataclass(frozen=True)
class Calculation:
    """The chances are the weaker player's."""

    weaker: str
    stronger: str
    odds: Odds
    weaker_moves_first: bool
    chance_even: float
    chance_with_handicap: float


def calculate(
    *, discipline: str, one: str, other: str, board_size: int | None = None, reduction: int = 0
) -> Calculation:
    ranks, constants = RANKED[discipline], constants_of(discipline)
    with refusing("unknown_level"):
        weaker, stronger = sorted(ranks.read_claim(each) for each in (one, other))
    with refusing("bad_terms"):
        board_size = ranks.checked(Odds(board_size=board_size)).board_size
    gap = floor(ranks.grade(stronger.rating)) - floor(ranks.grade(weaker.rating))
    odds = ranks.suggest(max(gap - reduction, 0), board_size, constants.handicap_table)
    moves_first = ranks.worth(odds, constants.handicap_table) >= 0
    first, second = (weaker.rating, stronger.rating) if moves_first else (stronger.rating, weaker.rating)
    edge = first_edge(constants, Played(0, 0, 1, 2, 0, True, *odds), first, second)
    first_wins = win_chance(constants, first + edge - second)
    even = win_chance(constants, weaker.rating - stronger.rating)
    return Calculation(
        str(weaker.rank),
        str(stronger.rank),
        odds,
        moves_first,
        even,
        first_wins if moves_first else 1 - first_wins,
    )
