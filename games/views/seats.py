from dataclasses import dataclass

from django.utils.functional import SimpleLazyObject

from accounts.form_guard import stamp
from accounts.models import Player
from games.access import sides_for
from games.history import likely_repeats
from games.models import Game, Statement
from games.views.stale import game_facts, tap_facts


@dataclass(frozen=True)
class Seat:
    """A game from where one person sits: whose word they give, and what they have to answer."""

    game: Game
    side: Player | None
    own: Statement | None
    to_answer: Statement | None

    @classmethod
    def of(cls, person: Player, game: Game) -> "Seat":
        sides = sorted(sides_for(person, game), key=lambda side: (side != person, bool(game.word_of(side))))
        if not sides:
            return cls(game, None, None, None)
        own = game.word_of(sides[0])
        differing = (claim for claim in game.claims if not (own and claim.terms.matches(own.terms)))
        return cls(game, sides[0], own, next(differing, None))

    @property
    def stamp(self) -> str:
        """For the guard on this seat's result buttons."""
        return stamp(tap_facts(self.game, self.own))

    @property
    def answer_stamp(self) -> str:
        """For the guard on the button that turns down a correction."""
        return stamp(game_facts(self.game, with_odds=False))

    @property
    def opponent(self) -> Player | None:
        return self.game.opponent_of(self.side) if self.side else None


def lazy_repeats(seats: list[Seat]) -> object:
    """Looked up only if the page is drawn, which a poll seldom is."""
    return SimpleLazyObject(lambda: likely_repeats(seat.game for seat in seats))
