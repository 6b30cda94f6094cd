from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy, ngettext

from accounts.names import search_form
from accounts.web import actor_of, page_of, posted
from castles.access import applicants_for, castle_for_member, is_organizer, with_namesakes
from games.forms import ClaimForm
from games.models import Status
from games.queues import awaiting_acceptance, inbox_of
from games.reporting import accept_games
from ratings.certificates import certificates_to_answer
from ratings.levels import level_requests_for, with_declared_ranks


class GameFilter(forms.Form):
    q = forms.CharField(label=gettext_lazy("Player"), required=False, widget=forms.SearchInput)
    until = forms.DateField(
        label=gettext_lazy("Up to"), required=False, widget=forms.DateInput({"type": "date"})
    )


def castle_games(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = actor_of(request)
    castle = castle_for_member(viewer, slug)
    games = castle.games.exclude(status=Status.UNREPORTED).select_related("first", "second").newest_first()
    form = GameFilter(request.GET)
    if form.is_valid():
        if name := search_form(form.cleaned_data["q"]):
            games = games.filter(Q(first__search_name__contains=name) | Q(second__search_name__contains=name))
        if form.cleaned_data["until"]:
            games = games.filter(day__lte=form.cleaned_data["until"])
    context = {
        "castle": castle,
        "is_organizer": is_organizer(viewer, castle),
        "form": form,
        "page": page_of(request, games),
    }
    return render(request, "games/list.html", context)


def inbox(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    context = {
        "page": page_of(request, inbox_of(actor)),
        "applicants": with_declared_ranks(with_namesakes(applicants_for(actor))),
        "level_requests": level_requests_for(actor),
        "certificates": certificates_to_answer(actor),
    }
    return render(request, "games/inbox.html", context)


def accept(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    form = ClaimForm(posted(request))
    if form.is_valid():
        count = accept_games(actor=actor, up_to=form.cleaned_data["claim"])
        messages.success(request, ngettext("%d game accepted.", "%d games accepted.", count) % count)
        return redirect("home")
    rulings = awaiting_acceptance(actor).select_related("game__castle")
    context = {"page": page_of(request, rulings.order_by("-played_at", "-pk")), "last": rulings.last()}
    return render(request, "games/accept.html", context)
