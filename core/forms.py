from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.translation import gettext as _


def get_posted_data(request: HttpRequest) -> QueryDict | None:
    """The data to bind a form to: none until it is sent."""
    return request.POST if request.method == "POST" else None


@contextmanager
def show_errors_on(form: BaseForm) -> Iterator[None]:
    """Show a refused change on its form, which keeps what was typed."""
    try:
        yield
    except ValidationError as error:
        form.add_error(None, error)


@contextmanager
def show_errors_as_messages(request: HttpRequest) -> Iterator[None]:
    """Show a refused change on the next page, for a button that has no form to go back to."""
    try:
        yield
    except ValidationError as error:
        messages.error(request, append_unsaved_text(request, " ".join(error.messages)))


def append_unsaved_text(request: HttpRequest, refusal: str) -> str:
    """Add the reason that was typed into a refused form, so that it can be copied."""
    reason = request.POST.get("reason", "").strip()[:1000]
    return f"{refusal} {_('You wrote: “%s”') % reason}" if reason else refusal


def render_form_page(
    request: HttpRequest, form: BaseForm | None, *, title: str, button: str, **more: Any
) -> HttpResponse:
    return render(request, "form_page.html", {"form": form, "title": title, "button": button, **more})
