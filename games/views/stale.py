"""The facts that a form about a game relies on, for `accounts.form_guard.require_fresh`."""

from django.utils.translation import gettext as _

from accounts.form_guard import stamp
from games.models import Game, Statement
from games.terms import Terms
from games.views.words import details_of, outcome


def game_facts(game: Game, *, with_odds: bool = True) -> list[str]:
    """For a ruling or a correction: the standing result, and each open claim."""

    def in_words(terms: Terms) -> str:
        return " · ".join([outcome(terms), *details_of(terms, game, with_odds=with_odds)])

    facts = [_("The result is now: %s") % in_words(game.terms)] if game.is_decided else []
    for claim in game.claims:
        said = {"name": claim.player or claim.by or _("The host"), "terms": in_words(claim.terms)}
        facts.append(_("%(name)s says: %(terms)s") % said)
    return facts


def ruling_stamp(game: Game) -> str:
    return stamp(game_facts(game))


def tap_facts(game: Game, own: Statement | None) -> list[str]:
    """For a player's result buttons. The opponent's report is left out: it is no reason to ask again."""
    about = {"game": game, "outcome": outcome(own.terms if own and not game.is_decided else game.terms)}
    if game.is_decided:
        return [_("%(game)s is settled already: %(outcome)s. Another result asks for a correction.") % about]
    return [_("You have reported %(game)s already: %(outcome)s.") % about] if own else []
