import sys

from django.contrib.auth.decorators import login_not_required
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views import defaults
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from accounts.web import is_api
from rookery.health import Health


@login_not_required
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """Results are still taken while the database answers, so only its loss is a 503."""
    now = Health.now()
    facts = {name: getattr(now, name) for name in ("status", "database", "broker", "oldest_pending_seconds")}
    return JsonResponse(facts, status=200 if now.database else 503)


@login_not_required
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    return HttpResponse(generate_latest(Health.now()), content_type=CONTENT_TYPE_LATEST)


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
