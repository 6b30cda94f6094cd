"""The list of one's Castles, and an organizer's pages for one: Manage, its settings and its log."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.access import get_actor
from accounts.names import normalize_for_search
from castles.access import (
    get_castle_as_organizer,
    get_current_memberships,
    get_removed_without_login,
    list_family_memberships,
)
from castles.castle_settings import change_castle
from castles.forms import CastleForm
from castles.models import Membership
from core.form_guard import list_initial_facts, require_fresh
from core.forms import get_posted_data, render_form_page
from core.pagination import paginate

_MAX_REMOVED_SHOWN = 20


def castle_list(request: HttpRequest) -> HttpResponse:
    return render(request, "castles/list.html", {"memberships": list_family_memberships(get_actor(request))})


def castle_settings(request: HttpRequest, slug: str) -> HttpResponse:
    actor = get_actor(request)
    castle = get_castle_as_organizer(actor, slug)
    form = CastleForm(get_posted_data(request), initial=vars(castle))
    shown = require_fresh(request, list_initial_facts(form))
    if form.is_valid():
        change_castle(actor=actor, castle=castle, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("manage", slug)
    return render_form_page(
        request, form, title=_("Castle settings"), button=_("Save"), back=castle, shown=shown
    )


def manage(request: HttpRequest, slug: str) -> HttpResponse:
    """List the members and applicants, and the removed players who have no login and no other Castle."""
    castle = get_castle_as_organizer(get_actor(request), slug)
    search_text = normalize_for_search(request.GET.get("q", ""))
    memberships = get_current_memberships(castle).filter(player__search_name__contains=search_text)
    removed = get_removed_without_login(castle).filter(player__search_name__contains=search_text)
    removed = removed.exclude(player__in=Membership.objects.admitted().values("player"))
    context = {
        "castle": castle,
        "is_organizer": True,
        "page": paginate(request, memberships),
        "removed": removed.order_by("-left_at")[:_MAX_REMOVED_SHOWN],
    }
    return render(request, "castles/manage.html", context)


def audit_log(request: HttpRequest, slug: str) -> HttpResponse:
    castle = get_castle_as_organizer(get_actor(request), slug)
    entries = castle.log.select_related("actor", "player")
    return render(request, "castles/log.html", {"castle": castle, "page": paginate(request, entries)})
