"""Typing in a pile of paper slips. Each row is saved by itself, and only those in doubt come back."""

import datetime as dt
import re
import secrets
from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from accounts.access import get_actor
from accounts.models import Player
from castles.access import get_castle_as_organizer, get_members
from castles.models import DAY_ENDS_AT, Castle
from castles.name_matching import match_name
from core.forms import get_posted_data
from games.models import Game, Status
from games.new_games import add_game
from games.night_defaults import choose_discipline
from games.rematches import SameGameOrRematchError
from games.terms import Result
from games.views.wording import add_status_message, describe_terms
from ratings.engine.disciplines import DESCRIPTIONS, Description
from ratings.forms import make_odds_fields

_ROWS = 8
_MOST_CANDIDATES = 5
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

    def __init__(self, data: Any, number: int, members: list[Player], description: Description) -> None:
        super().__init__(data, prefix=str(number), empty_permitted=True, use_required_attribute=False)
        self.members = members
        self.lookalikes: list[Game] = []
        # For each name in doubt: the field that takes the answer, what was typed, and who it may be.
        self.questions: list[tuple[str, str, list[Player]]] = []
        # The answers that have been given, to be sent again with the next question.
        self.answered: list[tuple[str, int]] = []
        for name, side in zip(("first", "second"), description.sides, strict=True):
            self.fields[name] = forms.CharField(
                label=_(side), widget=forms.TextInput({"list": "members", "autocomplete": "off"})
            )
        self.fields["result"] = forms.ChoiceField(
            label=_("Result"), choices=_RESULTS, widget=forms.RadioSelect({"class": "pills"})
        )
        if handicap := make_odds_fields(description).get("handicap"):
            self.fields["handicap"] = handicap

    def clean_first(self) -> Player:
        return self._member("first")

    def clean_second(self) -> Player:
        return self._member("second")

    def _member(self, side: str) -> Player:
        typed, answer_field = self.cleaned_data[side], self.add_prefix(f"{side}_is")
        match = match_name(typed, self.members)
        if match.player:
            return match.player
        if not match.candidates:
            raise ValidationError(_("No member has that name."))
        for candidate in match.candidates:
            if str(candidate.pk) == self.data.get(answer_field):
                self.answered.append((answer_field, candidate.pk))
                return candidate
        self.questions.append((answer_field, typed, match.candidates[:_MOST_CANDIDATES]))
        names = ", ".join(map(str, match.candidates[:_MOST_CANDIDATES]))
        doubt = _("Several members fit: %s.") if len(match.candidates) > 1 else _("Is this %s?")
        raise ValidationError(doubt % names)


class _Entered(NamedTuple):
    game: Game
    # The slip said what the game's result was already.
    was_here: bool


def enter_slips(request: HttpRequest, slug: str) -> HttpResponse:
    actor = get_actor(request)
    castle = get_castle_as_organizer(actor, slug)
    discipline = choose_discipline(castle, actor, request.GET.get("discipline"))
    description, members = DESCRIPTIONS[discipline], list(get_members(castle))
    pile = PileForm(get_posted_data(request), initial=_start_of_pile(castle, request.GET.get("date", "")))
    if description.board_sizes:
        sizes = [("", _("As that night")), *((size, f"{size}×{size}") for size in description.board_sizes)]
        pile.fields["board_size"] = forms.TypedChoiceField(
            label=_("Board"), choices=sizes, coerce=int, empty_value=None, required=False
        )
    slips = [SlipForm(get_posted_data(request), number, members, description) for number in range(_ROWS)]

    if pile.is_valid():
        shared = {
            "actor": actor,
            "castle": castle,
            "discipline": discipline,
            "played_at": pile.played_at(castle),
            "board_size": pile.cleaned_data.get("board_size"),
        }
        filled = [slip for slip in slips if slip.has_changed() and slip["answer"].data != "skip"]
        entered: list[_Entered] = []
        for slip in filter(SlipForm.is_valid, filled):
            _enter(slip, shared, pile.cleaned_data["key"], entered)
        _say_what_was_entered(request, entered)
        slips = [slip for slip in filled if slip.errors]
        if not slips:
            return redirect(f"{request.path}?date={pile.cleaned_data['date']}&discipline={discipline}")
    context = {"castle": castle, "discipline": discipline, "pile": pile, "slips": slips, "members": members}
    return render(request, "games/slips.html", context)


def _start_of_pile(castle: Castle, asked: str) -> dict[str, Any]:
    moment = timezone.now()
    day = castle.day_of(moment).isoformat()
    if re.fullmatch(r"\d{4}-\d\d-\d\d", asked) and asked != day:
        last = next(
            (game for game in castle.games.newest_first()[:500] if game.day.isoformat() == asked), None
        )
        day, moment = asked, last.played_at if last else moment
    return {"date": day, "time": moment.astimezone(castle.zone).time(), "key": secrets.token_hex(16)}


def _enter(slip: SlipForm, shared: dict[str, Any], key: str, entered: list[_Entered]) -> None:
    """Add the slip's game to `entered`, or an error to the slip."""
    data = slip.cleaned_data
    answer, _dash, game_id = data.pop("answer").partition("-")
    # Two slips for one pair in one pile are two games.
    earlier = [each.game.pk for each in entered if {*each.game.players} == {data["first"], data["second"]}]
    data["rematch_of"] = max([int(game_id) if answer == "after" else 0, *earlier])
    data["same_as"] = int(game_id) if answer == "same" else None
    # A slip that names no handicap leaves a paired board's as it is.
    data["handicap"] = data.get("handicap") or None
    was_here = answer == "same" and Game.objects.filter(pk=game_id, status=Status.CONFIRMED).exists()
    try:
        game = add_game(colours_known=True, key=f"{key}-{slip.prefix}", **shared, **data)
        entered.append(_Entered(game, was_here))
    except SameGameOrRematchError as question:
        slip.lookalikes = question.games
        slip.add_error(None, _("These two have a game that day already. Which is this?"))
    except PermissionDenied as error:
        slip.add_error(None, str(error))
    except ValidationError as error:
        is_conflict = getattr(error, "code", None) == "reason_needed"
        slip.add_error(
            None, _("That game is confirmed otherwise. Correct it on its page.") if is_conflict else error
        )


def _say_what_was_entered(request: HttpRequest, entered: list[_Entered]) -> None:
    """Count the games that the slips settled, and give each slip a line with the full names."""
    if count := sum(each.game.is_decided and not each.was_here for each in entered):
        messages.success(request, ngettext("%d game entered.", "%d games entered.", count) % count)
    if count := sum(not each.game.is_decided for each in entered):
        waiting = ngettext(
            "%d slip is saved and not confirmed yet.", "%d slips are saved and not confirmed yet.", count
        )
        messages.warning(request, waiting % count)
    for game, was_here in entered:
        told = f"{game}: {describe_terms(game.latest_terms, game, with_odds=True)}"
        if was_here and not game.claims:
            messages.info(request, f"{told}. {_('It was here already.')}")
        else:
            add_status_message(request, game, f"{told}.")
