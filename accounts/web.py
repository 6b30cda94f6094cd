"""Small things that the pages of every app need."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from accounts.models import Player, User
from accounts.remembering import start_remembering
from accounts.tokens import digest

T = TypeVar("T")


def user_of(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied
    return request.user


def actor_of(request: HttpRequest) -> Player:
    if player := viewer_of(request):
        return player
    raise PermissionDenied


def viewer_of(request: HttpRequest) -> Player | None:
    # A login has no player if it was erased after this request read it.
    player: Player | None = getattr(request.user, "player", None)
    if player and request.method == "GET":
        start_remembering(player)
    return player


def posted(request: HttpRequest) -> QueryDict | None:
    """The data to bind a form to: none until it is sent."""
    return request.POST if request.method == "POST" else None


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Show a refused change on its form, which keeps what was typed."""
    try:
        yield
    except ValidationError as error:
        form.add_error(None, error)


@contextmanager
def refusals_as_messages(request: HttpRequest) -> Iterator[None]:
    """Show a refused change on the next page, for a button that has no form to go back to."""
    try:
        yield
    except ValidationError as error:
        messages.error(request, with_unsaved_text(request, " ".join(error.messages)))


def with_unsaved_text(request: HttpRequest, refusal: str) -> str:
    """Add the reason that was typed into a refused form, so that it can be copied."""
    reason = request.POST.get("reason", "").strip()[:1000]
    return f"{refusal} {_('You wrote: “%s”') % reason}" if reason else refusal


def form_page(
    request: HttpRequest, form: BaseForm | None, *, title: str, button: str, **more: Any
) -> HttpResponse:
    return render(request, "form_page.html", {"form": form, "title": title, "button": button, **more})


def go_back(request: HttpRequest, otherwise: Any) -> HttpResponse:
    """Redirect to the page that the button was on."""
    target = request.POST.get("next", "")
    return redirect(target if _is_local_path(target) else otherwise)


def page_before(request: HttpRequest) -> str:
    """Return the path of the page that a form was sent from, or the home page's if that is unknown."""
    referrer = request.headers.get("Referer", "").removeprefix(request.build_absolute_uri("/").rstrip("/"))
    return next(filter(_is_local_path, [request.POST.get("next", ""), referrer]), "/")


def _is_local_path(target: str) -> bool:
    return target.startswith("/") and url_has_allowed_host_and_scheme(target, allowed_hosts=None)


def page_of(request: HttpRequest, items: "Sequence[T] | QuerySet[Any, T]", size: int = 50) -> Page[T]:
    return Paginator(items, size).get_page(request.GET.get("page"))


def shareable_url(request: HttpRequest, path: str) -> str:
    """A link for someone else's phone, where "localhost" would be of no use."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def is_poll(request: HttpRequest) -> bool:
    return request.method == "GET" and "version" in request.GET


def live_page(request: HttpRequest, template: str, context: dict[str, Any], news: object) -> HttpResponse:
    """A page that polls itself with the version that it shows, and gets 204 while `news` is the same."""
    version = digest(news)[:16]
    if request.GET.get("version") == version:
        return HttpResponse(status=204, headers={"X-Version": version})
    # A poll shows no messages, so it must not use them up.
    unread: dict[str, Any] = {"messages": []} if is_poll(request) else {}
    response = render(request, template, {**context, **unread, "version": version})
    response["X-Version"] = version
    return response
