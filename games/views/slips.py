"""Typing in a pile of paper slips. Each row is saved by itself, and only those in doubt come back."""

import datetime as dt
import re
import secrets
from collections import Counter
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
from accounts.names import numbered, search_form
from accounts.web import actor_of, posted
from castles.access import castle_for_organizer, discipline_at, members_of
from castles.models import DAY_ENDS_AT, Castle
from games.adding import SameGameOrRematchError, add_game
from games.models import Game
from games.terms import Result
from ratings.engine.disciplines import DESCRIPTIONS, Description
from ratings.fields import odds_fields

_ROWS = 8
_RESULTS = [(Result.FIRST_WON, "1–0"), (Result.DRAW, "½–½"), (Result.SECOND_WON, "0–1")]


class PileForm(forms.Form):
    date = forms.DateField(
        label=gettext_lazy("Club day"), widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    )
    time = forms.TimeField(
        label=gettext_lazy("Finished by"), widget=forms.TimeInput({"type": "time"}, format="%H:%M")
    )
    key = forms.CharField(max_length=40, widget=forms.HiddenInput)

    def played_at(self, castle: Castle) -> dt.datetime:
        """The end of that minute, so that the slips rate after the games that were reported live."""
        day = self.cleaned_data["date"]
        moment = dt.datetime.combine(day, self.cleaned_data["time"].replace(second=59), castle.zone)
        is_after_midnight = dt.timedelta(hours=moment.hour) < DAY_ENDS_AT and day < dt.date.max
        return moment + dt.timedelta(days=is_after_midnight)


class SlipForm(forms.Form):
    # To "the same game?": "same-7", "after-7" for another game, or "skip".
    answer = forms.RegexField(r"^((same|after)-[0-9]{1,18}|skip)$", required=False)

    def __init__(self, data: Any, number: int, names: dict[str, Player], description: Description) -> None:
        super().__init__(data, prefix=str(number), empty_permitted=True, use_required_attribute=False)
        self.names = names
        self.lookalikes: list[Game] = []
        for name, side in zip(("first", "second"), description.sides, strict=True):
            self.fields[name] = forms.CharField(
                label=_(side), widget=forms.TextInput({"list": "members", "autocomplete": "off"})
            )
        self.fields["result"] = forms.ChoiceField(
            label=_("Result"), choices=_RESULTS, widget=forms.RadioSelect({"class": "pills"})
        )
        if handicap := odds_fields(description).get("handicap"):
            self.fields["handicap"] = handicap

    def clean_first(self) -> Player:
        return self._member(self.cleaned_data["first"])

    def clean_second(self) -> Player:
        return self._member(self.cleaned_data["second"])

    def _member(self, typed: str) -> Player:
        """A whole name, or any part of one that fits nobody else."""
        wanted = search_form(typed)
        found = (
            [typed]
            if typed in self.names
            else [name for name in self.names if wanted and wanted in search_form(name)]
        )
        if len(found) > 1:
            raise ValidationError(_("Several members fit: %s.") % ", ".join(found[:5]))
        if not found:
            raise ValidationError(_("No member has that name."))
        return self.names[found[0]]


def enter_slips(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    castle = castle_for_organizer(actor, slug)
    discipline, names = discipline_at(castle, request.GET.get("discipline")), _names(castle)
    pile = PileForm(posted(request), initial=_start_of_pile(castle, request.GET.get("date", "")))
    slips = [SlipForm(posted(request), number, names, DESCRIPTIONS[discipline]) for number in range(_ROWS)]
    if pile.is_valid():
        shared = {
            "actor": actor,
            "castle": castle,
            "discipline": discipline,
            "played_at": pile.played_at(castle),
        }
        filled = [slip for slip in slips if slip.has_changed() and slip["answer"].data != "skip"]
        entered: dict[frozenset[Player], int] = {}
        slips = [slip for slip in filled if not _enter(slip, shared, pile.cleaned_data["key"], entered)]
        if saved := len(filled) - len(slips):
            messages.success(request, ngettext("%d game entered.", "%d games entered.", saved) % saved)
        if not slips:
            return redirect(f"{request.path}?date={pile.cleaned_data['date']}&discipline={discipline}")
    context = {"castle": castle, "discipline": discipline, "pile": pile, "slips": slips, "names": names}
    return render(request, "games/slips.html", context)


def _names(castle: Castle) -> dict[str, Player]:
    members = list(members_of(castle))
    counts = Counter(each.name for each in members)
    return {each.name if counts[each.name] == 1 else numbered(each.name, each.pk): each for each in members}


def _start_of_pile(castle: Castle, asked: str) -> dict[str, Any]:
    moment = timezone.now()
    day = castle.day_of(moment).isoformat()
    if re.fullmatch(r"\d{4}-\d\d-\d\d", asked) and asked != day:
        last = next(
            (game for game in castle.games.newest_first()[:500] if game.day.isoformat() == asked), None
        )
        day, moment = asked, last.played_at if last else moment
    return {"date": day, "time": moment.astimezone(castle.zone).time(), "key": secrets.token_hex(16)}


def _enter(slip: SlipForm, shared: dict[str, Any], key: str, entered: dict[frozenset[Player], int]) -> bool:
    if not slip.is_valid():
        return False
    data = slip.cleaned_data
    pair = frozenset([data["first"], data["second"]])
    answer, _dash, game_id = data.pop("answer").partition("-")
    # Two slips for one pair in one pile are two games.
    data["rematch_of"] = max(int(game_id) if answer == "after" else 0, entered.get(pair, 0))
    data["same_as"] = int(game_id) if answer == "same" else None
    # A slip that names no handicap leaves a paired board's as it is.
    data["handicap"] = data.get("handicap") or None
    try:
        entered[pair] = add_game(colours_known=True, key=f"{key}-{slip.prefix}", **shared, **data).pk
    except SameGameOrRematchError as question:
        slip.lookalikes = question.games
        slip.add_error(None, _("These two have a game that day already. Which is this?"))
    except ValidationError as error:
        is_conflict = getattr(error, "code", None) == "reason_needed"
        slip.add_error(
            None, _("That game is confirmed otherwise. Correct it on its page.") if is_conflict else error
        )
    return not slip.errors
