"""The page of a section's exports, and their downloads."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.access import get_actor
from castles.access import is_organizer
from core.forms import show_errors_on
from tournaments.access import get_section_as_arbiter
from tournaments.export_checks import list_export_problems
from tournaments.export_forms import EventDetailsForm, make_details_form
from tournaments.exports import FORMATS, STANDINGS, find_federation_format, make_download
from tournaments.federation_files import EventDetails
from tournaments.models import Section


def exports(request: HttpRequest, section_id: int) -> HttpResponse:
    """List what the federation would refuse, above the downloads."""
    return _render_page(request, get_section_as_arbiter(get_actor(request), section_id))


def download(request: HttpRequest, section_id: int, kind: str) -> HttpResponse:
    """Answer with the file, or with the page and what is wrong with the details that were typed."""
    section = get_section_as_arbiter(get_actor(request), section_id)
    if kind not in FORMATS:
        raise Http404
    form = make_details_form(FORMATS[kind], request.GET)
    if form.is_valid():
        with show_errors_on(form):
            return make_download(section, FORMATS[kind], EventDetails(**form.cleaned_data))
    return _render_page(request, section, form)


def _render_page(
    request: HttpRequest, section: Section, form: EventDetailsForm | None = None
) -> HttpResponse:
    format_, castle = find_federation_format(section) or STANDINGS, section.tournament.castle
    members = castle.memberships.admitted().values_list("player", flat=True)
    context = {
        "section": section,
        "format": format_,
        "problems": list_export_problems(section, format_),
        "editable_players": set(members) if is_organizer(get_actor(request), castle) else set(),
        "form": form or make_details_form(format_, None),
    }
    return render(request, "tournaments/exports.html", context, status=400 if form else 200)
