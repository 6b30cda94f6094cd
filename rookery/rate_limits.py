"""Applies the limits of `accounts.rate_limits` to requests, on the pages and in the API."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _
from rest_framework.permissions import SAFE_METHODS
from rest_framework.throttling import BaseThrottle

from accounts.rate_limits import CHANGES, JOINS, UPLOADS, WRONG_CODES, get_client_address
from core.http import is_api
from core.rate_limits import RateLimit

_BY_ROUTE = {"join": JOINS, "api:join": JOINS, "imports": UPLOADS, "api:uploads": UPLOADS}
# These take a code in the request's body, and count the wrong ones themselves.
_TYPED_CODES = "enter_code", "device_sign_in", "api:sign_in_with_device_code"
# Only an organizer gets past these, and must be able to revoke a code while someone nearby is guessing.
_ORGANIZERS_CODES = "revoke_invitation", "api:invitation"


class RateLimitMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *_view: Any) -> HttpResponse | None:
        # Past the limit, right codes are refused too. Otherwise guessing could continue.
        if _offers_a_code(request) and WRONG_CODES.is_reached(get_client_address(request)):
            return _refuse(request, WRONG_CODES)
        if not is_api(request) and (limit := _find_exceeded_limit(request)):
            return _refuse(request, limit)
        return None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code == 404 and _offers_a_code(request):
            WRONG_CODES.count(get_client_address(request))
        return response


class ApiThrottle(BaseThrottle):
    """Applies the per-user limits to the API, where only DRF knows which user a token belongs to."""

    def allow_request(self, request: Any, view: Any) -> bool:
        self.limit = _find_exceeded_limit(request)
        return self.limit is None

    def wait(self) -> int | None:
        return self.limit.seconds_left if self.limit else None


def _find_exceeded_limit(request: HttpRequest) -> RateLimit | None:
    """Count a change against its user's limit. Return that limit if it is exceeded."""
    if request.method in SAFE_METHODS or not request.user.is_authenticated or not request.resolver_match:
        return None
    limit = _BY_ROUTE.get(request.resolver_match.view_name, CHANGES)
    return None if limit.count(request.user.pk) else limit


def _offers_a_code(request: HttpRequest) -> bool:
    match = request.resolver_match
    if match is None or match.view_name in _ORGANIZERS_CODES:
        return False
    return bool(match.kwargs.keys() & {"code", "secret", "token"}) or match.view_name in _TYPED_CODES


def _refuse(request: HttpRequest, limit: RateLimit) -> HttpResponse:
    if is_api(request):
        response: HttpResponse = JsonResponse(
            {"code": "throttled", "detail": _("Too many wrong codes.")}, status=429
        )
    else:
        response = render(request, "429.html", {"minutes": limit.seconds_left // 60 + 1}, status=429)
    response["Retry-After"] = limit.seconds_left
    return response
