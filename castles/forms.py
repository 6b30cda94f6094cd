from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.forms import NameField
from castles.founding import time_zones
from castles.models import Discipline, only_chess


def _zone_choices() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in time_zones()]


class CastleForm(forms.Form):
    name = NameField(label=_("Name of the club"))
    disciplines = forms.MultipleChoiceField(
        label=_("What it plays"),
        choices=Discipline.choices,
        initial=only_chess,
        widget=forms.CheckboxSelectMultiple,
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        help_text=_("A club day ends at 05:00 there."),
        choices=_zone_choices,
        initial="UTC",
    )


class NewCastleForm(CastleForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["disciplines"].required = False
        self.fields["time_zone"].widget.attrs["data-guess-time-zone"] = not self.is_bound


class PlayerNameForm(forms.Form):
    name = NameField(label=_("Name"))
