from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.account import views as allauth
from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts import codes, tokens
from accounts.form_guard import initial_facts, require_fresh
from accounts.forms import DeviceCodeForm, ProfileForm, TokenForm, WayInForm
from accounts.guests import add_password, is_guest, recovery_wait
from accounts.limits import address_of
from accounts.profiles import update_profile
from accounts.sessions import SIGNED_IN_AT
from accounts.web import actor_of, form_page, posted, refusals_as_messages, refusals_on, user_of


def profile(request: HttpRequest, ward_id: int | None = None) -> HttpResponse:
    actor = actor_of(request)
    player = get_object_or_404(actor.wards, pk=ward_id) if ward_id else actor
    form = ProfileForm(posted(request), initial=vars(player))
    if ward_id or not settings.EMAIL_URL:
        del form.fields["wants_mail"]
    shown, status = require_fresh(request, initial_facts(form)), 200
    if form.is_valid():
        try:
            with refusals_on(form):
                update_profile(actor=actor, player=player, **form.cleaned_data)
                messages.success(request, _("Saved."))
                return redirect(request.path)
        except PermissionDenied as refusal:
            # On the form, so that the rest of what was typed is kept.
            form.add_error(None, f"{_('Nothing was saved.')} {refusal}")
            status = 403
        player.refresh_from_db()
    context = {"form": form, "player": player, "shown": shown, "recovery_wait": recovery_wait(actor)}
    if ward_id:
        return render(request, "accounts/ward.html", context, status=status)
    unconfirmed = EmailAddress.objects.filter(user=actor.user, verified=False)
    mail = {"has_mail": bool(settings.EMAIL_URL), "unconfirmed_addresses": unconfirmed}
    return render(request, "accounts/settings.html", context | mail, status=status)


def way_in(request: HttpRequest) -> HttpResponse:
    user, title = user_of(request), _("Add a way to sign in")
    if user.has_usable_password():
        return redirect("account_change_password")
    if user.player.is_newly_recovered:
        return _not_yet(request, title)
    form = WayInForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            add_password(user=user, **form.cleaned_data)
            update_session_auth_hash(request, user)
            messages.success(request, _("You can now sign in on any phone."))
            return redirect("settings")
    intro = (
        _("So far, this browser is your only way in. A password lets you back in from anywhere.")
        if is_guest(user)
        else _("So far, you sign in with a code by e-mail. A password works without one.")
    )
    return form_page(request, form, title=title, button=_("Save"), intro=intro)


def _not_yet(request: HttpRequest, title: str) -> HttpResponse:
    """Say when a page that a recovery has closed will open, and refuse whatever is sent to it."""
    context = {"title": title, "recovery_wait": recovery_wait(actor_of(request))}
    return render(request, "accounts/not_yet.html", context, status=403 if request.method == "POST" else 200)


def device_code(request: HttpRequest) -> HttpResponse:
    issued = None
    if request.method == "POST":
        with refusals_as_messages(request):
            issued = codes.issue_device_code(user=user_of(request))
    return render(request, "accounts/device_code.html", {"issued": issued})


@login_not_required
def device_sign_in(request: HttpRequest) -> HttpResponse:
    # Signing in would replace the account that is here, which may have no other way in.
    if request.user.is_authenticated:
        messages.info(request, _("You are signed in here already, as %s.") % actor_of(request))
        return redirect("home")
    form = DeviceCodeForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            user = codes.redeem_device_code(form.cleaned_data["code"], address=address_of(request))
            login(request, user)
            request.session[SIGNED_IN_AT] = timezone.now().isoformat()
            messages.success(request, _("Welcome, %(name)s.") % {"name": user.player})
            return redirect("home")
    return render(request, "accounts/device_sign_in.html", {"form": form})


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
    if actor_of(request).is_newly_recovered:
        return _not_yet(request, _("E-mail address"))
    response: HttpResponse = allauth.email(request)
    return response
