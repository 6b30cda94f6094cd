"""Optional facts about a game that no rule depends on, such as its speed.

A field added to `GameDetails` needs only its migration. It is then stored on games and their statements,
confirmed and corrected with the other terms, and offered by `add_game`, the API and the personal download.
"""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

Details = Mapping[str, Any]
"""Values by the name of their field in `GameDetails`."""


class Speed(models.TextChoices):
    BLITZ = "blitz", _("blitz")
    RAPID = "rapid", _("rapid")
    SLOW = "slow", _("slow")


class GameDetails(models.Model):
    """The optional columns of a game. Each needs a default, which stands for "not stated"."""

    speed = models.CharField(
        max_length=5, choices=Speed, blank=True, default="", help_text="It changes nothing in the rating."
    )

    class Meta:
        abstract = True


DETAIL_FIELDS = {field.name: field for field in GameDetails._meta.fields}
NO_DETAILS: Details = {name: field.get_default() for name, field in DETAIL_FIELDS.items()}


def clean_details(details: Details) -> Details:
    """Return the values as they are stored. Raise ValidationError for one that its field does not take."""
    if unknown := details.keys() - DETAIL_FIELDS.keys():
        raise TypeError(f"A game has no {', '.join(sorted(unknown))}.")
    try:
        return {name: DETAIL_FIELDS[name].clean(value, None) for name, value in details.items()}
    except ValidationError as error:
        raise ValidationError(" ".join(error.messages), code="bad_terms") from error


def get_stated_details(details: Details) -> Details:
    """Return the details that differ from their defaults."""
    return {name: value for name, value in details.items() if value != NO_DETAILS[name]}


def describe_details(details: Details) -> list[str]:
    """Return each stated detail as text: its label, if the field has choices."""
    stated = get_stated_details(details).items()
    return [str(dict(DETAIL_FIELDS[name].flatchoices).get(value, value)) for name, value in stated]
