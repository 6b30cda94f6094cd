"""Typing in a pile of paper slips. Each row is saved by itself, and only those in doubt come back."""

import secrets
from datetime import date
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from accounts.models import Player
from accounts.names import search_form
from accounts.web import actor_of, posted
from castles.access import castle_for_organizer, members_of
from castles.models import Castle
from games.adding import SameGameOrRematchError, add_game
from games.templatetags.game_words import outcome
from games.terms import Result

_ROWS = 8
SHORT_RESULTS = [(Result.FIRST_WON, "1–0"), (Result.DRAW, "½–½"), (Result.SECOND_WON, "0–1")]


class PileForm(forms.Form):
    date = forms.DateField(
        label=gettext_lazy("Played on"), widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    )
    key = forms.CharField(max_length=40, widget=forms.HiddenInput)


class SlipForm(forms.Form):
    first = forms.CharField(
        label=gettext_lazy("White"), widget=forms.TextInput({"list": "members", "autocomplete": "off"})
    )
    second = forms.CharField(
        label=gettext_lazy("Black"), widget=forms.TextInput({"list": "members", "autocomplete": "off"})
    )
    result = forms.ChoiceField(
        label=gettext_lazy("Result"), choices=SHORT_RESULTS, widget=forms.RadioSelect({"class": "pills"})
    )
    rematch_of = forms.IntegerField(required=False, min_value=1)

    def __init__(self, data: Any, number: int, members: list[Player]) -> None:
        super().__init__(data, prefix=str(number), empty_permitted=True, use_required_attribute=False)
        self.members = members
        self.lookalike: int | None = None

    def clean_first(self) -> Player:
        return self._member(self.cleaned_data["first"])

    def clean_second(self) -> Player:
        return self._member(self.cleaned_data["second"])

    def _member(self, typed: str) -> Player:
        """A whole name, or any part of one that fits nobody else."""
        wanted = search_form(typed)
        found = [each for each in self.members if each.name == typed]
        found = found or [each for each in self.members if wanted and wanted in each.search_name]
        if len(found) != 1:
            raise ValidationError(
                _("Several members fit. Type more.") if found else _("No member has that name.")
            )
        return found[0]


def enter_slips(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    castle = castle_for_organizer(actor, slug)
    members = list(members_of(castle))
    initial = {"date": request.GET.get("date") or castle.day_of(timezone.now()), "key": secrets.token_hex(16)}
    pile = PileForm(posted(request), initial=initial)
    slips = [SlipForm(posted(request), number, members) for number in range(_ROWS)]
    if pile.is_valid():
        filled = [slip for slip in slips if slip.has_changed() and f"{slip.prefix}-skip" not in request.POST]
        entered: dict[frozenset[Player], int] = {}
        slips = [slip for slip in filled if not _enter(actor, castle, slip, entered, **pile.cleaned_data)]
        if saved := len(filled) - len(slips):
            messages.success(request, ngettext("%d game entered.", "%d games entered.", saved) % saved)
        if not slips:
            return redirect(f"{request.path}?date={pile.cleaned_data['date']}")
    return render(
        request, "games/slips.html", {"castle": castle, "pile": pile, "slips": slips, "members": members}
    )


def _enter(
    actor: Player, castle: Castle, slip: SlipForm, entered: dict[frozenset[Player], int], date: date, key: str
) -> bool:
    if not slip.is_valid():
        return False
    data = slip.cleaned_data
    pair = frozenset([data["first"], data["second"]])
    # Two slips for one pair in one pile are two games.
    data["rematch_of"] = max(data["rematch_of"] or 0, entered.get(pair, 0))
    try:
        game = add_game(
            actor=actor, castle=castle, played_at=date, colours_known=True, key=f"{key}-{slip.prefix}", **data
        )
    except SameGameOrRematchError as question:
        slip.lookalike = question.games[0].pk
        doubt = _("These two have a game that day already (%s).")
        slip.add_error(None, doubt % outcome(question.games[0].latest_terms))
    except ValidationError as error:
        slip.add_error(None, error)
    else:
        entered[pair] = game.pk
    return not slip.errors
