"""The OAuth sign-in at Lichess, which proves that a player owns an account. It is not a Rookery login."""

import secrets
from base64 import urlsafe_b64encode
from hashlib import sha256

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import get_actor
from castles.models import Discipline
from ratings.models import Source
from ratings.online.lookups import start_lookup

_SESSION_KEY = "lichess"


@require_POST
def go_to_lichess(request: HttpRequest) -> HttpResponse:
    """Redirect to Lichess. OAuth with PKCE needs no registration. No scopes are asked for."""
    state, verifier = secrets.token_urlsafe(16), secrets.token_urlsafe(48)
    request.session[_SESSION_KEY] = state, verifier
    challenge = urlsafe_b64encode(sha256(verifier.encode()).digest()).rstrip(b"=").decode()
    query = {
        "response_type": "code",
        "state": state,
        "code_challenge_method": "S256",
        "code_challenge": challenge,
    }
    return redirect(
        f"{settings.ONLINE_SITES[Source.LICHESS]}/oauth?{urlencode(query | _make_client_params(request))}"
    )


def back_from_lichess(request: HttpRequest) -> HttpResponse:
    """Check the OAuth state, and queue a look-up with the code that Lichess returned."""
    actor = get_actor(request)
    state, verifier = request.session.pop(_SESSION_KEY, ("", ""))
    code = request.GET.get("code", "")
    if state and constant_time_compare(state, request.GET.get("state", "")) and code.isprintable() and code:
        grant = {"code": code, "code_verifier": verifier, **_make_client_params(request)}
        start_lookup(actor=actor, player=actor, discipline=Discipline.CHESS, site=Source.LICHESS, grant=grant)
    else:
        messages.error(request, _("Lichess was not linked. Try again, or give your username instead."))
    return redirect(reverse("level", args=[actor.pk], query={"discipline": Discipline.CHESS}))


def _make_client_params(request: HttpRequest) -> dict[str, str]:
    return {"client_id": "rookery", "redirect_uri": request.build_absolute_uri(reverse("back_from_lichess"))}
