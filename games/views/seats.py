"""`Seat`, which tells the templates what buttons one person gets for a game."""

from dataclasses import dataclass

from django.utils.functional import SimpleLazyObject

from accounts.models import Player
from core.form_guard import stamp_facts
from games.models import Game, Statement
from games.permissions import list_speakable_sides
from games.repeat_warnings import find_likely_repeats
from games.views.stale_forms import list_game_facts, list_tap_facts


@dataclass(frozen=True)
class Seat:
    """A game from one person's point of view.

    `side` is the player whom they may report for, and `own` is that side's open report. `to_answer` is the
    first claim that differs from it. Each is None if there is none.
    """

    game: Game
    side: Player | None
    own: Statement | None
    to_answer: Statement | None

    @classmethod
    def of(cls, person: Player, game: Game) -> "Seat":
        sides = sorted(
            list_speakable_sides(person, game), key=lambda side: (side != person, bool(game.word_of(side)))
        )
        if not sides:
            return cls(game, None, None, None)
        own = game.word_of(sides[0])
        differing = (claim for claim in game.claims if not (own and claim.terms.matches(own.terms)))
        return cls(game, sides[0], own, next(differing, None))

    @property
    def stamp(self) -> str:
        """The `require_fresh` stamp for the result buttons."""
        return stamp_facts(list_tap_facts(self.game, self.own))

    @property
    def answer_stamp(self) -> str:
        """The `require_fresh` stamp for the button that turns down a correction."""
        return stamp_facts(list_game_facts(self.game, with_odds=False))

    @property
    def opponent(self) -> Player | None:
        return self.game.opponent_of(self.side) if self.side else None


def find_repeats_lazily(seats: list[Seat]) -> object:
    """Return a lazy `find_likely_repeats`, so that a poll that renders nothing makes no query for it."""
    return SimpleLazyObject(lambda: find_likely_repeats(seat.game for seat in seats))
