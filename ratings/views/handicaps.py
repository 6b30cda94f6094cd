from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.form_guard import initial_facts, require_fresh
from accounts.web import actor_of, form_page, posted, refusals_as_messages, refusals_on
from castles.access import castle_for_organizer
from castles.founding import change_castle
from ratings import declared, handicaps
from ratings.engine.disciplines import DESCRIPTIONS, RANKED
from ratings.fields import board_size_field
from ratings.views.links import Link


def _reduction_field(**options: Any) -> forms.Field:
    choices = [(0, _("Full")), (1, _("Minus one")), (2, _("Minus two"))]
    pills = forms.RadioSelect({"class": "pills"})
    return forms.TypedChoiceField(label=_("Handicaps"), choices=choices, coerce=int, widget=pills, **options)


@login_not_required
def calculator(request: HttpRequest) -> HttpResponse:
    description = RANKED.get(request.GET.get("discipline", "")) or next(iter(RANKED.values()))
    form = forms.Form(request.GET if "one" in request.GET else None)
    form.fields["one"] = forms.CharField(
        label=_("One rank"), help_text=_("Such as 12k, 2 dan or shodan."), max_length=40
    )
    form.fields["other"] = forms.CharField(label=_("The other"), max_length=40)
    if description.board_sizes:
        form.fields["board_size"] = board_size_field(description)
    form.fields["reduction"] = _reduction_field(initial=0, required=False, empty_value=0)
    context: dict[str, Any] = {"form": form, "discipline": description.name, "disciplines": list(RANKED)}
    if form.is_valid():
        with refusals_on(form):
            found = handicaps.calculate(discipline=description.name, **form.cleaned_data)
            first = found.weaker if found.weaker_moves_first else found.stronger
            context |= {
                "found": found,
                "first": first,
                "odds": handicaps.odds_in_words(description, found.odds, first),
            }
    return render(request, "ratings/calculator.html", context)


def handicap_settings(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    castle = castle_for_organizer(actor, slug)
    played = [DESCRIPTIONS[name] for name in castle.disciplines]
    if not any(each.handicaps for each in played):
        raise Http404
    form = forms.Form(posted(request), initial=vars(castle))
    form.fields["handicap_reduction"] = _reduction_field(help_text=_("Ranks taken off each suggestion."))
    if any(each.board_sizes for each in played):
        label = _("Rate games on small boards from now on")
        form.fields["rates_small_boards"] = forms.BooleanField(label=label, required=False)
    if any(each.has_ladder for each in played):
        form.fields["has_ladder"] = forms.BooleanField(label=_("Keep a class ladder"), required=False)
    shown = require_fresh(request, initial_facts(form))
    if form.is_valid():
        change_castle(actor=actor, castle=castle, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect(request.path)
    context = {
        "castle": castle,
        "form": form,
        "shown": shown,
        "discipline": next(each.name for each in played if each.handicaps),
        "resets": [(each, declared.may_cancel(actor, each)) for each in declared.resets_in(castle)[:50]],
    }
    return render(request, "ratings/handicap_settings.html", context)


def cancel_reset(request: HttpRequest, slug: str, reset_id: int) -> HttpResponse:
    actor = actor_of(request)
    castle = castle_for_organizer(actor, slug)
    back = Link(_("Ranks and handicaps"), reverse("handicap_settings", args=[slug]))
    if request.method == "POST":
        with refusals_as_messages(request):
            declared.cancel_reset(actor=actor, castle=castle, reset_id=reset_id)
            messages.success(request, _("The reset is cancelled, and the games since are rated again."))
        return redirect(back.path)
    reset = declared.reset_to_cancel(actor, castle, reset_id)
    title = _("Cancel the reset of %(name)s to %(rank)s?") % {"name": reset.player, "rank": reset.rank}
    intro = _(
        "%(game)s: their games since are rated again as if there had been no reset, which moves their "
        "opponents too. To have it back, they would have to declare the rank afresh."
    ) % {"game": reset.get_discipline_display()}
    return form_page(
        request, None, title=title, intro=intro, button=_("Cancel the reset"), danger=True, back=back
    )
