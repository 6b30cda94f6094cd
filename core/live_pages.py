"""Pages and API routes that are polled with the version that the client has, and answer 204 until it changes.

A view names what it shows, which gives the version, and the subjects that it watches (see `core.stamps`).
While their stamps stay the same, `answer_quiet_polls` answers for the view, with no query.
"""

import random
import time
from collections.abc import Callable, Collection
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import get_language

from core.hashing import make_digest
from core.languages import get_visitor_language, make_language_subject
from core.stamps import read_stamps

_DECLARED, _TRUSTED_FOR = "rookery.live_version", "rookery.live_seconds"
# A change that was not announced, such as a new name, shows within this time. The spread keeps phones apart.
_TRUSTED_SECONDS = 50, 90


def is_poll(request: HttpRequest) -> bool:
    return request.method == "GET" and "version" in request.GET


def lacks_urgent_part(request: HttpRequest, urgent: object) -> bool:
    """Return whether this is the poll of an open page whose version was not declared with this `urgent`.

    A view whose page is slow to draw can then send that part alone, with `render_urgent_part`.
    """
    is_open_page = is_poll(request) and "HX-Request" in request.headers
    return is_open_page and not request.GET["version"].startswith(_make_version_prefix(urgent))


def _make_version_prefix(urgent: object) -> str:
    return make_digest(urgent)[:8]


def declare_version(
    request: HttpRequest, shown: object, watched: Collection[str] = (), urgent: object = None
) -> str:
    """Return the version of `shown`, which the response will carry as X-Version.

    With no `watched` subjects, every poll reaches the view.
    """
    version = _make_version_prefix(urgent) + make_digest(shown, get_language())[:16]
    request.META[_DECLARED] = version, watched
    return version


def render_live_page(
    request: HttpRequest,
    template: str,
    context: dict[str, Any],
    shown: object,
    watched: Collection[str] = (),
    urgent: object = None,
) -> HttpResponse:
    """Render a page that polls itself, or return 204 to a poll while `shown` is the same."""
    version = declare_version(request, shown, watched, urgent)
    if request.GET.get("version") == version:
        return HttpResponse(status=204)
    # A poll shows no messages, so it must not use them up.
    for_poll: dict[str, Any] = {"messages": [], "is_poll": True} if is_poll(request) else {}
    return render(request, template, {**context, **for_poll, "version": version})


def render_urgent_part(
    request: HttpRequest,
    template: str,
    context: dict[str, Any],
    urgent: object,
    watched: Collection[str],
    rest_after_seconds: int,
) -> HttpResponse:
    """Render a part of a page. Its polls reach the view again after that long, or after a watched change."""
    request.META[_TRUSTED_FOR] = rest_after_seconds
    return render_live_page(request, template, context, None, watched, urgent)


def answer_quiet_polls(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[..., HttpResponse]:
    """Middleware. It comes before sessions and routing, which would take longer than the answer."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if is_poll(request):
            version, stamps = cache.get(_make_cache_key(request), (None, {}))
            if version == request.GET["version"] and read_stamps(stamps) == stamps:
                return HttpResponse(status=204, headers={"X-Version": version})
        began = time.time_ns()
        response = get_response(request)
        if _DECLARED in request.META and response.status_code in (200, 204):
            response["X-Version"], watched = request.META[_DECLARED]
            _remember_stamps(request, response["X-Version"], watched, began)
        return response

    return middleware


def _remember_stamps(request: HttpRequest, version: str, watched: Collection[str], began: int) -> None:
    """Store the stamps that this version goes with, unless the view may have missed a change as it ran."""
    if watched:
        own_language = [make_language_subject(request.user.pk)] if request.user.pk else []
        stamps, now = read_stamps([*watched, *own_language]), time.time_ns()
        if not any(began <= stamp <= now for stamp in stamps.values()):
            seconds = request.META.get(_TRUSTED_FOR, random.randint(*_TRUSTED_SECONDS))
            cache.set(_make_cache_key(request), (version, stamps), seconds)


def _make_cache_key(request: HttpRequest) -> str:
    session, token = request.COOKIES.get(settings.SESSION_COOKIE_NAME), request.META.get("HTTP_AUTHORIZATION")
    languages = request.META.get("HTTP_ACCEPT_LANGUAGE"), get_visitor_language(request)
    return make_digest("poll", session, token, languages, request.path)
