"""The 400, 404 and 500 handlers, which answer in JSON under /api/."""

import sys

from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views import defaults

from core.http import is_api
from core.write_failures import report_write_failure

_RETRY_SECONDS = 10


def render_error(request: HttpRequest, status: int, code: str, detail: str) -> HttpResponse:
    """Return the error as JSON for the API and the outbox, and otherwise as the page for its status.

    The page is drawn without the request, so it needs neither a session nor the database.
    """
    if is_api(request) or "X-Outbox" in request.headers:
        return JsonResponse({"code": code, "detail": detail}, status=status)
    context = {"detail": detail, "was_posted": request.method == "POST"}
    return HttpResponse(render_to_string(f"{status}.html", context), status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        detail = _("The host has to name this address in ROOKERY_URL, or serve with --lan.")
        return render_error(request, 400, "unknown_host", detail)
    return render_error(request, 400, "bad_request", _("The request is damaged. Send it again."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_api(request):
        return JsonResponse({"code": "not_found", "detail": _("Not found.")}, status=404)
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    """Answer 503 with the cause if the database is away or cannot be written, and otherwise 500."""
    error = sys.exception()
    if failure := report_write_failure(error):
        code, detail = failure.value, str(failure.label)
    elif isinstance(error, OperationalError | InterfaceError):
        code, detail = "unavailable", _("The database does not answer.")
    else:
        return render_error(request, 500, "server_error", _("Something broke. The host's log says what."))
    if is_api(request):
        detail += " " + _("Send the request again later, with the same Idempotency-Key.")
    response = render_error(request, 503, code, detail)
    response["Retry-After"] = _RETRY_SECONDS
    return response
