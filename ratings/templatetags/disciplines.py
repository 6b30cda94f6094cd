from django import template
from django.utils.translation import gettext as _

from castles.models import Castle, Membership
from ratings.certificates import certificate_discipline
from ratings.engine.disciplines import DESCRIPTIONS, RANKED, Description
from ratings.ladder import ladder_discipline
from ratings.levels import declared_level_in_words, level_in_words

register = template.Library()
register.filter(ladder_discipline)
register.filter(certificate_discipline)
register.filter(level_in_words)


@register.filter
def described(discipline: str) -> Description:
    return DESCRIPTIONS[discipline]


@register.filter
def label_of(discipline: str) -> str:
    return _(DESCRIPTIONS[discipline].label)


@register.filter
def has_handicaps(castle: Castle) -> bool:
    return any(DESCRIPTIONS[name].handicaps for name in castle.disciplines)


@register.filter
def declared_ranks(membership: Membership) -> str:
    """Such as "Go: 5k · Shogi: 2d". For a list, fetch it `with_declared_ranks`."""
    ranked = (name for name in membership.castle.disciplines if name in RANKED)
    ranks = ((name, declared_level_in_words(membership.player, name)) for name in ranked)
    return " · ".join(f"{label_of(name)}: {rank}" for name, rank in ranks if rank)
