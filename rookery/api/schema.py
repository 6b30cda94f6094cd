"""Additions to the OpenAPI schema that apply to every endpoint."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse

from rookery.api.errors import ErrorSerializer


class Schema(AutoSchema):
    """Adds the Idempotency-Key header and the error reply to each operation."""

    def get_override_parameters(self) -> list[Any]:
        if self.method == "GET" or not getattr(self.view, "keeps_answers", False):
            return []
        description = (
            "Sending the same request with the same key again changes nothing, and gets the same reply."
        )
        return [OpenApiParameter("Idempotency-Key", str, OpenApiParameter.HEADER, description=description)]

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        refusal = self._get_response_for_code(OpenApiResponse(ErrorSerializer, "Refused."), "4XX")  # type: ignore[no-untyped-call]
        return {**super()._get_response_bodies(direction), "4XX": refusal}
