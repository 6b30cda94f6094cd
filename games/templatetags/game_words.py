from django import template

from games.access import may_see_odds
from games.models import Game
from games.terms import Terms
from games.views import stale, words

register = template.Library()
for function in words.where_it_stands, words.outcome, words.when, words.odds, words.discipline_label:
    register.filter(function)
register.filter(stale.ruling_stamp)


@register.simple_tag(takes_context=True)
def discipline_for_reader(context: template.Context, game: Game | None) -> str:
    """As `discipline_label`, but always given to someone whose Castles play several disciplines."""
    navigation = context["navigation"]
    if game and navigation and navigation.plays_several_disciplines:
        return str(game.get_discipline_display())
    return words.discipline_label(game) if game else ""


@register.simple_tag(takes_context=True)
def details(context: template.Context, terms: Terms, game: Game) -> str:
    with_odds = bool(words.odds(terms)) and may_see_odds(
        context["me"], game, context["navigation"].castles_run
    )
    parts = discipline_for_reader(context, game), *words.details_of(terms, game, with_odds=with_odds)
    return " · ".join(filter(None, parts))
