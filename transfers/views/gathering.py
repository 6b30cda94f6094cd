"""The page that gathers an event's games into a tournament."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.access import get_actor
from castles.access import get_castle_as_organizer
from core.forms import get_posted_data, show_errors_as_messages
from transfers import past_events
from transfers.forms import EventForm

_EVENTS_A_PAGE = 50


def gather(request: HttpRequest, slug: str) -> HttpResponse:
    """List the events that are no tournament yet, and gather the chosen one."""
    actor = get_actor(request)
    castle = get_castle_as_organizer(actor, slug)
    form = EventForm(get_posted_data(request))
    if form.is_valid():
        with show_errors_as_messages(request):
            tournament = past_events.gather_event(actor=actor, castle=castle, **form.cleaned_data)
            messages.success(
                request, _("%s is a tournament. Its rounds were worked out from its games.") % tournament
            )
            return redirect(tournament)
    elif form.is_bound:
        messages.error(request, _("Choose an event from the list."))
    if form.is_bound:
        return redirect("gather", slug)
    page = Paginator(past_events.list_events(castle), _EVENTS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "transfers/gather.html", {"castle": castle, "page": page})
