from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.account import views as allauth
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts import tokens
from accounts.forms import ProfileForm, TokenForm, WayInForm
from accounts.guests import add_password, require_not_newly_recovered
from accounts.profiles import update_profile
from accounts.web import actor_of, form_page, posted, refusals_on, user_of


def profile(request: HttpRequest, ward_id: int | None = None) -> HttpResponse:
    actor = actor_of(request)
    player = get_object_or_404(actor.wards, pk=ward_id) if ward_id else actor
    form = ProfileForm(posted(request), initial=vars(player))
    if ward_id or not settings.EMAIL_URL:
        del form.fields["wants_mail"]
    if form.is_valid():
        with refusals_on(form):
            update_profile(actor=actor, player=player, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect(request.path)
    context = {"form": form, "player": player, "has_mail": bool(settings.EMAIL_URL)}
    if ward_id:
        return render(request, "accounts/ward.html", context)
    return render(request, "accounts/settings.html", context)


def way_in(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    if user.has_usable_password():
        return redirect("account_change_password")
    form = WayInForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            add_password(user=user, **form.cleaned_data)
            update_session_auth_hash(request, user)
            messages.success(request, _("You can now sign in on any phone."))
            return redirect("settings")
    intro = _("So far, this browser is your only way in. A password lets you back in from anywhere.")
    return form_page(request, form, title=_("Add a way to sign in"), button=_("Save"), intro=intro)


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


def email(request: HttpRequest) -> HttpResponse:
    require_not_newly_recovered(actor_of(request))
    response: HttpResponse = allauth.email(request)
    return response
