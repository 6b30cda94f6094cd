"""Helpers for redirects and URLs."""

from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

# The key in `request.META` of the OSError that `serve` got when it tried to store the request's body.
BODY_ERROR = "rookery.body_error"


def redirect_back(request: HttpRequest, otherwise: Any) -> HttpResponse:
    """Redirect to the posted `next` path if it is on this site, and to `otherwise` if not."""
    target = request.POST.get("next", "")
    return redirect(target if _is_local_path(target) else otherwise)


def get_previous_path(request: HttpRequest) -> str:
    """Return the path of the page that a form was sent from, or the home page's if that is unknown."""
    referrer = request.headers.get("Referer", "").removeprefix(request.build_absolute_uri("/").rstrip("/"))
    return next(filter(_is_local_path, [request.POST.get("next", ""), referrer]), "/")


def _is_local_path(target: str) -> bool:
    return target.startswith("/") and url_has_allowed_host_and_scheme(target, allowed_hosts=None)


def build_shareable_url(request: HttpRequest, path: str) -> str:
    """Return an absolute URL for another device. PUBLIC_URL comes first, as "localhost" is useless there."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def parse_ids(values: Iterable[str]) -> list[int]:
    """Return the posted values that can be ids, leaving out the rest."""
    return [int(each) for each in values if each.isascii() and each.isdecimal() and len(each) < 19]


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")
