"""Turns exceptions into error replies, which have a `code` for programs and a `detail` for people."""

from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from games.duplicate_reports import SameGameOrRematchError


class ErrorSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    detail = serializers.CharField()
    errors = serializers.DictField(required=False, help_text="For `invalid`: what is wrong, by field.")  # type: ignore[assignment]
    games = serializers.ListField(
        child=serializers.IntegerField(),
        required=False,
        help_text="For `same_or_rematch`: ids, newest first.",
    )


class Refusal(exceptions.APIException):
    """An error reply with any status and code."""

    def __init__(self, status_code: int, code: str, detail: str) -> None:
        super().__init__(detail, code)
        self.status_code = status_code


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    """Return the error reply, or None for an unexpected exception, which DRF then raises again."""
    if isinstance(error, SameGameOrRematchError):
        detail = _("This may be a game that is here already. Send it again with same_as or rematch_of.")
        return Response(
            {"code": "same_or_rematch", "detail": detail, "games": [g.pk for g in error.games]}, 409
        )
    error = _convert_to_drf_error(error)
    response = exception_handler(error, context)
    if response is None or not isinstance(error, exceptions.APIException):
        return None
    if isinstance(error.detail, dict):
        response.data = {"code": "invalid", "detail": _join_causes(error.detail), "errors": error.detail}
    else:
        response.data = {"code": error.get_codes(), "detail": error.detail}
    return response


def _join_causes(causes: object) -> str:
    """Return DRF's errors, which are nested like the request, as one text that names each field."""
    if isinstance(causes, dict):
        return " ".join(f"{field}: {_join_causes(each)}" for field, each in causes.items())
    return " ".join(map(_join_causes, causes)) if isinstance(causes, list) else str(causes)


def _convert_to_drf_error(error: Exception) -> Exception:
    if isinstance(error, ValidationError):
        return Refusal(400, error.error_list[0].code or "invalid", " ".join(error.messages))
    if isinstance(error, PermissionDenied):
        return exceptions.PermissionDenied(str(error) or None)
    # Http404's message is dropped, because it names the model and could reveal that a hidden object exists.
    return exceptions.NotFound() if isinstance(error, Http404) else error
