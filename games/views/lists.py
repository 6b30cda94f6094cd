"""Pages that list games: a Castle's games, an organizer's inbox, and the games to accept."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import ngettext

from accounts.access import get_actor
from accounts.names import normalize_for_search
from castles.access import annotate_namesakes, get_applicants, get_castle_as_member, is_organizer
from core.forms import get_posted_data
from core.pagination import paginate
from games.acceptance import accept_games
from games.forms import ClaimForm, GameFilterForm
from games.inbox import get_inbox, get_rulings_to_accept
from games.models import Status
from ratings.certificates import get_certificates_to_answer
from ratings.level_names import prefetch_declared_ranks
from ratings.level_requests import get_level_requests


def castle_games(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = get_actor(request)
    castle = get_castle_as_member(viewer, slug)
    games = castle.games.exclude(status=Status.UNREPORTED).select_related("first", "second").newest_first()
    form = GameFilterForm(request.GET)
    if form.is_valid():
        if name := normalize_for_search(form.cleaned_data["q"]):
            games = games.filter(Q(first__search_name__contains=name) | Q(second__search_name__contains=name))
        if form.cleaned_data["until"]:
            games = games.filter(day__lte=form.cleaned_data["until"])
    context = {
        "castle": castle,
        "is_organizer": is_organizer(viewer, castle),
        "form": form,
        "page": paginate(request, games),
    }
    return render(request, "games/list.html", context)


def inbox(request: HttpRequest) -> HttpResponse:
    actor = get_actor(request)
    context = {
        "page": paginate(request, get_inbox(actor)),
        "applicants": prefetch_declared_ranks(annotate_namesakes(get_applicants(actor))),
        "level_requests": get_level_requests(actor),
        "certificates": get_certificates_to_answer(actor),
    }
    return render(request, "games/inbox.html", context)


def accept(request: HttpRequest) -> HttpResponse:
    actor = get_actor(request)
    form = ClaimForm(get_posted_data(request))
    if form.is_valid():
        count = accept_games(actor=actor, up_to=form.cleaned_data["claim"])
        messages.success(request, ngettext("%d game accepted.", "%d games accepted.", count) % count)
        return redirect("home")
    rulings = get_rulings_to_accept(actor).select_related("game__castle")
    context = {"page": paginate(request, rulings.order_by("-played_at", "-pk")), "last": rulings.last()}
    return render(request, "games/accept.html", context)
