from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from accounts.web import actor_of, live_page, page_of, posted, refusals_on
from castles.access import castle_for_member, is_organizer, members_of, player_for
from castles.models import Discipline
from ratings import levels
from ratings.models import Level
from ratings.online.lookups import start_lookup
from ratings.online.sites import SITES
from ratings.visibility import ranked


class LevelForm(forms.Form):
    level = forms.ChoiceField(
        label=gettext_lazy("How well do you play?"),
        choices=Level.choices,
        widget=forms.RadioSelect,
        required=False,
    )
    number = forms.CharField(
        label=gettext_lazy("Or type an online rating"),
        required=False,
        widget=forms.TextInput({"inputmode": "numeric"}),
    )


class LookupForm(forms.Form):
    site = forms.ChoiceField(
        label=gettext_lazy("Site"),
        choices=SITES,
        initial=SITES[0][0],
        widget=forms.RadioSelect({"class": "pills"}),
    )
    username = forms.CharField(
        label=gettext_lazy("Username there"), widget=forms.TextInput({"autocapitalize": "none"})
    )


def members(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = actor_of(request)
    castle = castle_for_member(viewer, slug)
    rows = ranked(viewer, castle.main_discipline, members_of(castle, request.GET.get("q", "")))
    context = {"castle": castle, "is_organizer": is_organizer(viewer, castle), "page": page_of(request, rows)}
    return render(request, "ratings/members.html", context)


def level(request: HttpRequest, player_id: int) -> HttpResponse:
    actor, discipline = actor_of(request), Discipline.CHESS
    player = player_for(actor, player_id)
    levels.require_may_choose_level(actor, player)
    change: dict[str, Any] = {"actor": actor, "player": player, "discipline": discipline}
    looks_up = "username" in request.POST
    form = LevelForm(
        None if looks_up else posted(request), initial={"level": levels.level_of(player, discipline)}
    )
    lookup_form = LookupForm(request.POST if looks_up else None)
    if form.is_valid():
        with refusals_on(form):
            waits = levels.choose_level(
                level=form.cleaned_data["number"] or form.cleaned_data["level"], **change
            )
            if waits and not levels.has_approver(player):
                messages.warning(
                    request, _("Nobody approves their own level, so this waits for a second organizer.")
                )
            else:
                messages.success(
                    request, _("Sent to your organizers to approve.") if waits else _("Level saved.")
                )
            return redirect("home" if player == actor else player)
    if lookup_form.is_valid():
        with refusals_on(lookup_form):
            start_lookup(**change, **lookup_form.cleaned_data)
            return redirect(request.path)
    lookup = player.lookups.filter(discipline=discipline).first()
    context = {
        "player": player,
        "form": form,
        "lookup_form": lookup_form,
        "lookup": lookup,
        "stored": player.levels.filter(discipline=discipline).first(),
        "is_asked": player.level_requests.filter(discipline=discipline).exists(),
        "needs_approval": player.has_voice and levels.has_played(player, discipline),
    }
    return live_page(
        request, "ratings/level.html", context, lookup and (lookup.pk, lookup.status, lookup.problem)
    )


@require_POST
def answer_level_request(request: HttpRequest, request_id: int, approve: bool) -> HttpResponse:
    levels.answer_level_request(actor=actor_of(request), request_id=request_id, approve=approve)
    messages.success(request, _("The level is changed.") if approve else _("The level stays as it was."))
    return redirect("inbox")
