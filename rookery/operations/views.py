"""/healthz and /metrics."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from rookery.operations.health import Health


@login_not_required
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """Answer 503, with the cause, only if results cannot be saved. They are accepted without the rest."""
    now = Health.now()
    facts = {name: getattr(now, name) for name in ("status", "database", "broker", "oldest_pending_seconds")}
    if now.write_failure:
        facts |= {"code": now.write_failure.value, "detail": now.write_failure.label}
    elif not now.database:
        facts |= {"code": "unavailable", "detail": _("The database does not answer.")}
    return JsonResponse(facts, status=200 if now.takes_results else 503)


@login_not_required
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    return HttpResponse(generate_latest(Health.now()), content_type=CONTENT_TYPE_LATEST)
