"""Make a form that is sent twice act once.

A form's `form_key` is new each time it is rendered, so the same key with the same fields is a repeat.
"""

import time
from collections.abc import Callable
from hashlib import sha256
from typing import Any, NamedTuple

from django.conf import settings
from django.core.cache import cache
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from core.form_guard import is_guarded_post
from core.hashing import make_digest

ANSWER_KEPT_SECONDS = 600
# How long a repeat waits for the first request, which may still be running or may have died.
_WAIT_SECONDS = 15
_RUNNING = "running"


class _Answer(NamedTuple):
    response: HttpResponse
    # Digests of the sender's cookies before and after the response. Only a repeat with one of them gets it.
    browsers: set[str]


def answer_repeats(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[..., HttpResponse]:
    """Return middleware that answers a repeated post with the first response, without running the view.

    It must come before the session and CSRF middleware, since the first response may have replaced both
    cookies.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if not is_guarded_post(request):
            return get_response(request)
        cache_key, cookies = _make_cache_key(request), dict(request.COOKIES)
        if answer := _wait_for_first_answer(cache_key):
            return answer.response if _identify_browser(cookies) in answer.browsers else get_response(request)

        response = get_response(request)
        # These failures can be temporary, so a repeat runs the view again.
        if response.status_code >= 500 or response.status_code in (403, 429):
            cache.delete(cache_key)
        else:
            new_cookies = cookies | {name: cookie.value for name, cookie in response.cookies.items()}
            cache.set(
                cache_key,
                _Answer(response, {_identify_browser(cookies), _identify_browser(new_cookies)}),
                ANSWER_KEPT_SECONDS,
            )
        return response

    return middleware


def _make_cache_key(request: HttpRequest) -> str:
    """Return a key for everything that was posted. It is an HMAC, because a field may hold a password."""
    files = [(name, _hash_file(file)) for name, uploads in request.FILES.lists() for file in uploads]
    digest = make_digest(
        request.get_full_path(), sorted(request.POST.lists()), files, "X-Outbox" in request.headers
    )
    return f"form:{salted_hmac('rookery.form', digest, algorithm='sha256').hexdigest()}"


def _hash_file(file: "UploadedFile[Any]") -> str:
    digest = sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()


def _identify_browser(cookies: dict[str, str]) -> str:
    return make_digest(
        *(cookies.get(name, "") for name in (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME))
    )


def _wait_for_first_answer(cache_key: str) -> _Answer | None:
    """Return the first request's answer, or None if this request is the first and has claimed the key."""
    while not cache.add(cache_key, _RUNNING, _WAIT_SECONDS):
        if isinstance(answer := cache.get(cache_key), _Answer):
            return answer
        time.sleep(0.05)
    return None
