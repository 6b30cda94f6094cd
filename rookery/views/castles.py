"""Founding, closing and deleting a Castle, and adding a player. Each needs an app above `castles`."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.models import Player
from accounts.web import actor_of, form_page, posted, refusals_as_messages, refusals_on
from castles import membership
from castles.access import castle_for_organizer
from castles.forms import NewCastleForm, NewPlayerForm
from castles.founding import found_castle, require_may_found, set_closed
from castles.models import Castle
from nights.access import nights_open_at
from people.erasure import delete_castle, has_games
from ratings.engine.disciplines import DESCRIPTIONS, RANKED
from ratings.fields import level_field
from ratings.levels import choose_level, ranks_to_ask_for


def found(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    require_may_found(actor)
    form = NewCastleForm(posted(request))
    if form.is_valid():
        return after_founding(actor, found_castle(actor=actor, **form.cleaned_data))
    intro = _("A Castle is a club that meets in person. You will be its first organizer.")
    return form_page(request, form, title=_("Found a Castle"), button=_("Found it"), intro=intro)


def after_founding(founder: Player, castle: Castle) -> HttpResponse:
    return redirect("founder_rank" if ranks_to_ask_for(founder, castle) else "invitations", castle.slug)


def founder_rank(request: HttpRequest, slug: str) -> HttpResponse:
    """Everyone else is asked at the poster, which a founder never passes."""
    actor = actor_of(request)
    castle = castle_for_organizer(actor, slug)
    form, asked = forms.Form(posted(request)), ranks_to_ask_for(actor, castle)
    _add_rank_fields(form, asked, _("Your rank"))
    if not asked:
        return redirect("invitations", slug)
    if form.is_valid():
        with refusals_on(form), transaction.atomic():
            _save_ranks(form, actor, actor)
            return redirect("invitations", slug)
    intro = _("Handicap games say little without it. Leave it empty if you do not play.")
    return form_page(request, form, title=_("What is your rank?"), button=_("Continue"), intro=intro)


def add_player(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    castle = castle_for_organizer(actor, slug)
    form = NewPlayerForm(posted(request), castle)
    _add_rank_fields(form, [name for name in castle.disciplines if name in RANKED], _("Their rank"))
    if form.is_valid():
        with refusals_on(form), transaction.atomic():
            added = membership.add_player(actor=actor, castle=castle, name=form.cleaned_data["name"]).player
            _save_ranks(form, actor, added)
            messages.success(request, _("%(name)s can play now.") % {"name": added})
            return redirect("member", slug, added.pk)
    intro = _("For a child, a guest or anyone else without a login. A name is all they need.")
    if castle.is_closed:
        intro = _("%(castle)s is closed. An organizer can reopen it under Manage.") % {"castle": castle}
    return form_page(request, form, title=_("Add a player"), button=_("Add"), intro=intro, back=castle)


def _add_rank_fields(form: forms.Form, disciplines: list[str], label: str) -> None:
    for name in disciplines:
        form.fields[f"level_{name}"] = level_field(
            name, f"{_(DESCRIPTIONS[name].label)}: {label}", required=False
        )


def _save_ranks(form: forms.Form, actor: Player, player: Player) -> None:
    for name in RANKED:
        if rank := form.cleaned_data.get(f"level_{name}"):
            choose_level(actor=actor, player=player, discipline=name, level=rank)


def close_or_delete(request: HttpRequest, slug: str) -> HttpResponse:
    """The button names what it does, so that a stale page cannot do one of the others."""
    actor = actor_of(request)
    castle = castle_for_organizer(actor, slug)
    names = {"castle": castle.name}
    if request.method == "POST":
        with refusals_as_messages(request):
            if "delete" in request.POST:
                delete_castle(actor=actor, castle=castle)
                messages.success(request, _("%(castle)s is deleted.") % names)
                return redirect("home")
            set_closed(actor=actor, castle=castle, closed="reopen" not in request.POST)
            done = _("%(castle)s is closed.") if castle.is_closed else _("%(castle)s is open again.")
            messages.success(request, done % names)
        return redirect("manage", slug)
    context = {"castle": castle, "has_games": has_games(castle), "nights": nights_open_at(castle)}
    return render(request, "castles/close.html", context)
