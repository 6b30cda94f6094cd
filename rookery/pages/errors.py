"""The 404 and 500 handlers, which answer in JSON under /api/."""

import sys

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views import defaults

from core.http import is_api


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_api(request):
        return JsonResponse({"code": "not_found", "detail": _("Not found.")}, status=404)
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    is_outage = isinstance(sys.exception(), OperationalError | InterfaceError)
    if not is_api(request):
        response: HttpResponse = defaults.server_error(request)
    elif is_outage:
        detail = _(
            "The database does not answer. Send the request again later, with the same Idempotency-Key."
        )
        response = JsonResponse({"code": "unavailable", "detail": detail})
    else:
        response = JsonResponse(
            {"code": "server_error", "detail": _("Something broke. The host's log says what.")}
        )
    response.status_code = 503 if is_outage else 500
    return response
