"""The wording of the systems' coded errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from core.coded_errors import CodedError, Message
from tournaments.systems.errors import ErrorCode


@contextmanager
def refuse_coded_errors() -> Iterator[None]:
    """Raise a CodedError again as a translated ValidationError, whose code is its name in lower case."""
    try:
        yield
    except CodedError as error:
        raise ValidationError(error.message.render(gettext), code=error.code.name.lower()) from error


def store_problem(error: CodedError) -> dict[str, Any]:
    """Return the error as `Round.problem` holds it."""
    return {"code": error.code.name, "values": dict(error.message.values)}


def describe_problem(problem: dict[str, Any]) -> str:
    """Return the sentence for a `Round.problem`, which is empty if there is none."""
    return Message(ErrorCode[problem["code"]], problem["values"]).render(gettext) if problem else ""
