"""Lets a GET wait for background work without holding a thread.

The view returns `ask_for_retry()`, and the server runs it again every half second until it returns something
else. The client sees one slow request. Only `serve` can do this, so a view checks `can_wait` first.
"""

from typing import Any

from django.http import HttpRequest, HttpResponse

CAN_WAIT = "rookery.can_wait"
NOTES = "rookery.notes"
RETRY_HEADER = "X-Not-Ready"


def can_wait(request: HttpRequest) -> bool:
    return request.method in ("GET", "HEAD") and bool(request.META.get(CAN_WAIT))


def get_notes(request: HttpRequest) -> dict[str, Any]:
    """Return a dictionary that lasts for all the runs of one request, if `can_wait`. It starts empty."""
    notes: dict[str, Any] = request.META[NOTES]
    return notes


def ask_for_retry() -> HttpResponse:
    """Return the response that asks for another run. A client gets it only after waiting 15 minutes."""
    return HttpResponse(status=202, headers={RETRY_HEADER: "true", "Retry-After": "60"})
