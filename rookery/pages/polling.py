"""Answers a poll of the lobby or the home page without the database, while its Castles have had no news."""

import random
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from accounts.access import get_viewer
from castles import change_stamps
from castles.access import list_family_memberships
from core.hashing import make_digest
from core.live_pages import is_poll

_PAGES = "home", "lobby"
# A change that nobody announced, such as a new name, shows within this time. The spread keeps phones apart.
_TRUSTED_SECONDS = 30, 90


class QuietPolls(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        """Before the session and the route are looked up, which would take longer than the answer."""
        if is_poll(request):
            version, stamps = cache.get(_key(request), (None, {}))
            if version == request.GET["version"] and change_stamps.read_stamps(stamps) == stamps:
                return HttpResponse(status=204)
        return None

    def process_view(self, request: HttpRequest, *_view: Any) -> None:
        page = request.resolver_match.url_name if request.resolver_match else None
        if page in _PAGES and is_poll(request) and (viewer := get_viewer(request)):
            subjects = [
                change_stamps.make_castle_key(each.castle_id) for each in list_family_memberships(viewer)
            ]
            if subjects and page == "home":
                subjects.append(change_stamps.make_rating_key(viewer.pk))
            # Read before the page is, so that a change in between is not taken as seen.
            request.META["rookery.stamps"] = change_stamps.read_stamps(subjects)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if (stamps := request.META.get("rookery.stamps")) and "X-Version" in response:
            cache.set(_key(request), (response["X-Version"], stamps), random.randint(*_TRUSTED_SECONDS))
        return response


def _key(request: HttpRequest) -> str:
    return make_digest("poll", request.COOKIES.get(settings.SESSION_COOKIE_NAME), request.path)
