"""The guard on every form that changes something. `{% form_guard %}` puts its two fields in a form.

`form_key` is new each time a form is drawn, so the same key with the same fields is a repeat. It gets the
first answer. `shown` records the facts that the page showed, so a view can tell that the form is stale.
"""

import time
from collections.abc import Callable, Iterable
from hashlib import sha256
from typing import Any, NamedTuple

from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from core.forms import append_unsaved_text
from core.hashing import make_digest
from core.http import get_previous_path, is_api

KEY_FIELD, SHOWN_FIELD = "form_key", "shown"
ANSWER_KEPT_SECONDS = 600
# How long a repeat waits for the first request, which may still be running or may have died.
_WAIT_SECONDS = 15
_RUNNING = "running"


class _Answer(NamedTuple):
    response: HttpResponse
    # The browser's cookies before and after the answer. A repeat may carry either, and nobody else's count.
    senders: set[str]


def answer_repeats(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[..., HttpResponse]:
    """Middleware. It comes before sessions and CSRF, since the first answer may have renewed both cookies."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not _is_guarded(request):
            return get_response(request)
        slot, cookies = _slot_of(request), dict(request.COOKIES)
        if answer := _wait_for_first(slot):
            return answer.response if _sender(cookies) in answer.senders else get_response(request)

        response = get_response(request)
        # After these, sending the form again may well succeed.
        if response.status_code >= 500 or response.status_code in (403, 429):
            cache.delete(slot)
        else:
            renewed = cookies | {name: cookie.value for name, cookie in response.cookies.items()}
            cache.set(slot, _Answer(response, {_sender(cookies), _sender(renewed)}), ANSWER_KEPT_SECONDS)
        return response

    return middleware


def _is_guarded(request: HttpRequest) -> bool:
    return request.method == "POST" and not is_api(request) and KEY_FIELD in request.POST


def _slot_of(request: HttpRequest) -> str:
    """Keyed with the site's secret, because the fields may hold a password."""
    files = [(name, _digest_of(file)) for name, uploads in request.FILES.lists() for file in uploads]
    sent = make_digest(
        request.get_full_path(), sorted(request.POST.lists()), files, "X-Outbox" in request.headers
    )
    return f"form:{salted_hmac('rookery.form', sent, algorithm='sha256').hexdigest()}"


def _digest_of(file: "UploadedFile[Any]") -> str:
    found = sha256()
    for chunk in file.chunks():
        found.update(chunk)
    file.seek(0)
    return found.hexdigest()


def _sender(cookies: dict[str, str]) -> str:
    return make_digest(
        *(cookies.get(name, "") for name in (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME))
    )


def _wait_for_first(slot: str) -> _Answer | None:
    """Return the first request's answer, or None if this request is the first and has taken the slot."""
    while not cache.add(slot, _RUNNING, _WAIT_SECONDS):
        if isinstance(answer := cache.get(slot), _Answer):
            return answer
        time.sleep(0.05)
    return None


class StaleFormError(Exception):
    """What a form changes is no longer as its page showed it. `news` are the facts that are new."""

    def __init__(self, news: list[str], shown: str, mine: str) -> None:
        self.news, self.shown, self.mine = news, shown, mine


def stamp_facts(facts: Iterable[str]) -> str:
    """Return the value of `shown` for these facts. It holds short digests, and none of their text."""
    return "-".join(["v1", *(make_digest(fact)[:8] for fact in facts)])


def require_fresh(request: HttpRequest, facts: Iterable[str], *, mine: str = "") -> str:
    """Raise StaleFormError if a posted form's page lacked any of these facts. Return their `stamp`.

    A fact is a sentence about the thing that the form changes, such as "Name: Rooks".
    `mine` says what the form would save, to be shown beside them.
    """
    facts = list(facts)
    if shown := request.POST.get(SHOWN_FIELD):
        known = shown.split("-")
        if news := [fact for fact in facts if make_digest(fact)[:8] not in known]:
            raise StaleFormError(news, stamp_facts(facts), mine)
    return stamp_facts(facts)


def list_initial_facts(form: forms.BaseForm) -> list[str]:
    """Return a fact for each field of a form that is filled in with what is stored."""
    return [f"{field.label}: {_in_words(field.field, field.initial)}" for field in form.visible_fields()]


def _in_words(field: forms.Field, value: Any) -> str:
    if isinstance(field, forms.BooleanField):
        return _("yes") if value else _("no")
    labels = {str(choice): str(label) for choice, label in getattr(field, "choices", ())}
    values = value if isinstance(value, list) else [] if value in (None, "") else [value]
    return ", ".join(labels.get(str(each), str(each)) for each in values) or _("none")


class AskAboutStaleForms(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, StaleFormError):
            context = {
                "news": error.news,
                "shown": error.shown,
                "mine": error.mine,
                "back": get_previous_path(request),
            }
            return render(
                request, "stale_form.html", {**context, "sent": list_sent_fields(request)}, status=409
            )
        # Any change can be refused because its player has just been merged or erased.
        if isinstance(error, ValidationError) and request.method == "POST":
            return _refuse(request, " ".join(error.messages))
        if isinstance(error, Http404) and _is_guarded(request) and request.user.is_authenticated:
            gone = _("Nothing was changed: that has been dealt with or removed since you opened the page.")
            return _refuse(request, gone)
        return None


def _refuse(request: HttpRequest, why: str) -> HttpResponse:
    messages.error(request, append_unsaved_text(request, why))
    back = get_previous_path(request)
    # The form's own page may be what has gone.
    return redirect("home" if back == request.get_full_path() else back)


def list_sent_fields(request: HttpRequest, *apart_from: str) -> list[tuple[str, str]]:
    """Return the posted fields, for a page that asks a question and then sends them again."""
    left_out = {"csrfmiddlewaretoken", KEY_FIELD, SHOWN_FIELD, *apart_from}
    return [(name, each) for name, values in request.POST.lists() if name not in left_out for each in values]
