from django import template
from django.utils.translation import gettext as _

from castles.models import Castle
from ratings.certificates import certificate_discipline
from ratings.engine.disciplines import DESCRIPTIONS, Description
from ratings.ladder import ladder_discipline
from ratings.levels import named_choices, roughly
from ratings.models import LevelRequest

register = template.Library()
register.filter(ladder_discipline)
register.filter(certificate_discipline)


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
def level_in_words(asked: LevelRequest) -> str:
    return dict(named_choices(asked.discipline)).get(roughly(asked), asked.rank)
