from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from core.hashing import make_digest


def is_poll(request: HttpRequest) -> bool:
    return request.method == "GET" and "version" in request.GET


def render_live_page(
    request: HttpRequest, template: str, context: dict[str, Any], news: object
) -> HttpResponse:
    """A page that polls itself with the version that it shows, and gets 204 while `news` is the same."""
    version = make_digest(news)[:16]
    if request.GET.get("version") == version:
        return HttpResponse(status=204, headers={"X-Version": version})
    # A poll shows no messages, so it must not use them up.
    unread: dict[str, Any] = {"messages": []} if is_poll(request) else {}
    response = render(request, template, {**context, **unread, "version": version})
    response["X-Version"] = version
    return response
