"""A Castle's list of tournaments, and a tournament's own page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import get_actor
from castles.access import get_castle_as_family, is_organizer
from core.pagination import paginate
from tournaments.access import get_entrant, get_known_sections, get_round, get_section, get_tournament


def tournament_list(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = get_actor(request)
    castle = get_castle_as_family(viewer, slug)
    context = {
        "castle": castle,
        "is_organizer": is_organizer(viewer, castle),
        "page": paginate(request, castle.tournaments.all()),
    }
    return render(request, "tournaments/list.html", context)


def game_tournament(request: HttpRequest, game_id: int) -> HttpResponse:
    """Redirect to the section that a game belongs to."""
    return redirect(get_object_or_404(get_known_sections(get_actor(request)), rounds__pairings__game=game_id))


def tournament_page(request: HttpRequest, tournament_id: int) -> HttpResponse:
    return redirect(get_tournament(get_actor(request), tournament_id).sections.earliest("pk"))


def section_page(request: HttpRequest, section_id: int) -> HttpResponse:
    section = get_section(get_actor(request), section_id)
    return render(request, "form_page.html", {"title": section})


def round_page(request: HttpRequest, section_id: int, number: int) -> HttpResponse:
    return redirect(get_round(get_actor(request), section_id, number).section)


def entrant_page(request: HttpRequest, entrant_id: int) -> HttpResponse:
    return redirect(get_entrant(get_actor(request), entrant_id).section)
