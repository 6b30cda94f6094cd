from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.account import views as allauth
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts import tokens
from accounts.forms import ProfileForm, TokenForm
from accounts.profiles import update_profile
from accounts.web import actor_of, posted, user_of


def profile(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    form = ProfileForm(posted(request), initial={"name": actor.name, "privacy": actor.privacy})
    if form.is_valid():
        update_profile(actor=actor, player=actor, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("settings")
    return render(request, "accounts/settings.html", {"form": form, "has_mail": bool(settings.EMAIL_URL)})


def token_list(request: HttpRequest) -> HttpResponse:
    user, form, secret = user_of(request), TokenForm(posted(request)), None
    if form.is_valid():
        secret = tokens.issue_token(user=user, **form.cleaned_data)[1]
        form = TokenForm()
    return render(
        request, "accounts/tokens.html", {"form": form, "tokens": user.tokens.all(), "secret": secret}
    )


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    tokens.revoke_token(user=user_of(request), token_id=token_id)
    messages.success(request, _("The token no longer works."))
    return redirect("tokens")


@login_not_required
def forgot_password(request: HttpRequest) -> HttpResponse:
    if not settings.EMAIL_URL:
        return render(request, "accounts/ask_the_host.html")
    response: HttpResponse = allauth.password_reset(request)
    return response


def needs_mail(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if not settings.EMAIL_URL:
            raise Http404
        return view(request, **kwargs)

    return guarded
