"""Form fields that a discipline's description decides."""

from django import forms
from django.utils.translation import gettext as _

from ratings.engine.disciplines import DESCRIPTIONS, Description
from ratings.level_names import list_level_choices


def make_level_field(discipline: str, label: str, *, required: bool, as_list: bool = False) -> forms.Field:
    if DESCRIPTIONS[discipline].has_ranks:
        widget = forms.TextInput({"autocapitalize": "none", "autocomplete": "off"})
        hint = _("Such as 12k or 2d. New to the game? Type beginner.")
        return forms.CharField(label=label, help_text=hint, max_length=40, widget=widget, required=required)
    choosing = forms.RadioSelect if as_list else forms.Select
    return forms.ChoiceField(
        label=label, choices=list_level_choices(discipline), widget=choosing, required=required
    )


def make_board_size_field(description: Description) -> forms.Field:
    choices = [(size, f"{size}×{size}") for size in description.board_sizes]
    return forms.TypedChoiceField(
        label=_("Board"), choices=choices, coerce=int, empty_value=None, required=False
    )


def make_odds_fields(description: Description) -> dict[str, forms.Field]:
    """Under the names of `Odds`. A game with no handicaps has none."""
    fields: dict[str, forms.Field] = {}
    if description.handicaps:
        choices = [
            (name, _(description.handicap_choice(name)) % {"handicap": _(label).lower()})
            for name, label in description.handicaps.items()
        ]
        hint = description.handicap_hint and _(description.handicap_hint)
        fields["handicap"] = forms.ChoiceField(
            label=_("Handicap"), choices=[("", _("None")), *choices], help_text=hint, required=False
        )
    if description.has_komi:
        widget = forms.NumberInput({"step": "0.5", "placeholder": _("usual")})
        fields["komi"] = forms.FloatField(label=_("Komi"), required=False, widget=widget)
    if description.board_sizes:
        fields["board_size"] = make_board_size_field(description)
    return fields
