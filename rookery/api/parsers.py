from collections.abc import Mapping
from io import BytesIO
from typing import IO, Any

from django.utils.translation import gettext as _
from rest_framework.exceptions import APIException, ParseError
from rest_framework.parsers import JSONParser

from rookery.api.pagination import LARGEST_BODY


class TooLarge(APIException):
    status_code = 413
    default_code = "too_large"


class SmallJSONParser(JSONParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        body = stream.read(LARGEST_BODY + 1)
        if len(body) > LARGEST_BODY:
            raise TooLarge(_("A request can have at most %d bytes.") % LARGEST_BODY)
        try:
            parsed = super().parse(BytesIO(body), media_type, parser_context)
        except RecursionError:
            parsed = None
        if not isinstance(parsed, dict):
            raise ParseError(_("The body must be a JSON object."))
        return parsed
