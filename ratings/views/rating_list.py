"""A Castle's rating list, which is its main page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.access import get_actor
from castles.access import get_castle_as_member, get_members, is_organizer
from castles.disciplines import pick_discipline
from core.pagination import paginate
from ratings.visibility import sort_by_shown_rating


def rating_list(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = get_actor(request)
    castle = get_castle_as_member(viewer, slug)
    discipline = pick_discipline(castle, request.GET.get("discipline"))
    rows = sort_by_shown_rating(viewer, discipline, get_members(castle, request.GET.get("q", "")))
    context = {
        "castle": castle,
        "discipline": discipline,
        "is_organizer": is_organizer(viewer, castle),
        "page": paginate(request, rows),
    }
    return render(request, "ratings/members.html", context)
