"""The download of a Castle's games."""

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from accounts.access import get_actor
from castles.access import get_castle_as_organizer
from formats.writing import WRITERS
from transfers import exports


def export(request: HttpRequest, slug: str, kind: str) -> HttpResponse:
    castle = get_castle_as_organizer(get_actor(request), slug)
    if kind not in WRITERS:
        raise Http404
    return HttpResponse(
        exports.export_games(castle, WRITERS[kind]),
        content_type=WRITERS[kind].CONTENT_TYPE,
        headers={"Content-Disposition": content_disposition_header(True, f"{castle.slug}.{kind}")},
    )
