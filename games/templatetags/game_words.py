from datetime import time

from django import template
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from accounts.models import Player
from castles.models import Castle
from games.access import may_see_odds
from games.models import Game
from games.terms import Terms
from games.views.words import where_it_stands
from ratings.handicaps import odds_in_words

register = template.Library()
register.filter(where_it_stands)


@register.filter
def outcome(terms: Terms, reader: Player | None = None) -> str:
    if terms.is_void:
        return _("Void: no game")
    if terms.winner is None:
        return _(terms.description.draw) if terms.result else _("Not reported")
    if reader in terms.players:
        return _("You won") if terms.winner == reader else _("You lost")
    return _("%(name)s won") % {"name": terms.winner}


@register.filter
def when(terms: Terms, castle: Castle) -> str:
    local = terms.played_at.astimezone(castle.zone)
    day = date_format(local, "D j M" if local.year == timezone.now().year else "D j M Y")
    # Noon on the dot stands for a bare date.
    return day if local.time() == time(12) else f"{day}, {local:%H:%M}"


@register.filter
def odds(terms: Terms) -> str:
    return odds_in_words(terms.description, terms.odds, terms.first)


@register.simple_tag(takes_context=True)
def details(context: template.Context, terms: Terms, game: Game) -> str:
    """Everything besides the result that a player confirms."""
    parts = [when(terms, game.castle)]
    if set(terms.players) != set(game.players):
        parts.insert(
            0, _("Played by %(first)s and %(second)s") % {"first": terms.first, "second": terms.second}
        )
    if terms.colours_known:
        parts.append(
            _("%(name)s had %(side)s") % {"name": terms.first, "side": _(terms.description.sides[0])}
        )
    if odds(terms) and may_see_odds(context["me"], game, context["navigation"].castles_run):
        parts.append(odds(terms))
    if terms.friendly:
        parts.append(_("friendly"))
    return " · ".join(parts)
