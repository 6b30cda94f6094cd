"""Refuses a request that is too large with a 413 that names the limit, on the pages and in the API."""

from contextlib import suppress

from django.conf import settings
from django.core.exceptions import TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.urls import Resolver404, resolve
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from core.http import BODY_ERROR, is_api
from core.wording import format_count, format_decimal
from formats.limits import LARGEST_FILE
from rookery.api.parsers import LARGEST_BODY
from rookery.pages.errors import render_error

# In bytes. The routes that take a file have `settings.LARGEST_REQUEST` instead.
LARGEST_FORM = 2_500_000
_ROUTES_WITH_A_FILE = {"imports", "api:uploads"}


class RequestLimitMiddleware(MiddlewareMixin):
    """It must come before anything that reads the request's fields, where Django would answer a bare 400."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if refusal := _check_size(request):
            return render_error(request, 413, "too_large", refusal)
        if error := request.META.get(BODY_ERROR):
            raise error
        try:
            request.GET  # noqa: B018
            # DRF parses an API request's body in the view, so that one reaches `process_exception` later.
            if not is_api(request):
                request.POST  # noqa: B018
        except (TooManyFieldsSent, TooManyFilesSent) as excess:
            return self.process_exception(request, excess)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, TooManyFieldsSent):
            most = format_count(settings.DATA_UPLOAD_MAX_NUMBER_FIELDS)
            refusal = _("A request can have at most %s fields.") % most
        elif isinstance(error, TooManyFilesSent):
            refusal = _("A request can have at most %d files.") % settings.DATA_UPLOAD_MAX_NUMBER_FILES
        else:
            return None
        return render_error(request, 413, "too_large", refusal)


def _check_size(request: HttpRequest) -> str | None:
    """Return the limit in words if the body is past it. The body is not read."""
    size = 0
    with suppress(ValueError):
        size = int(request.META.get("CONTENT_LENGTH") or 0)
    if is_api(request) and not (size > LARGEST_BODY and _takes_a_file(request)):
        return _("A request can have at most %d bytes.") % LARGEST_BODY if size > LARGEST_BODY else None
    if size <= LARGEST_FORM:
        return None
    if not _takes_a_file(request):
        return _("A form can have at most %s MB.") % format_decimal(LARGEST_FORM / 10**6)
    if size > settings.LARGEST_REQUEST:
        return _("A file or a paste can have at most %s MB. Import it in parts.") % format_decimal(
            LARGEST_FILE / 10**6
        )
    return None


def _takes_a_file(request: HttpRequest) -> bool:
    try:
        return resolve(request.path_info).view_name in _ROUTES_WITH_A_FILE
    except Resolver404:
        return False
