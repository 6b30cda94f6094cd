from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError


@contextmanager
def as_validation_error(code: str) -> Iterator[None]:
    """Turn a description's ValueError into a refusal that pages and the API can show."""
    try:
        yield
    except ValueError as error:
        cause = str(error)
        raise ValidationError(f"{cause[0].upper()}{cause[1:]}.", code=code) from error
