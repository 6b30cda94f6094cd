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

from accounts import login_codes, tokens
from accounts.access import get_actor, get_user
from accounts.forms import DeviceCodeForm, FirstPasswordForm, ProfileForm, TokenForm
from accounts.guests import add_password, is_guest
from accounts.profiles import update_profile
from accounts.rate_limits import get_client_address
from accounts.recovery import describe_recovery_wait
from accounts.sessions import SIGNED_IN_AT
from core.form_guard import list_initial_facts, require_fresh
from core.forms import get_posted_data, render_form_page, show_errors_as_messages, show_errors_on


def profile(request: HttpRequest, ward_id: int | None = None) -> HttpResponse:
    actor = get_actor(request)
    player = get_object_or_404(actor.wards, pk=ward_id) if ward_id else actor
    form = ProfileForm(get_posted_data(request), initial=vars(player))
    if ward_id or not settings.EMAIL_URL:
        del form.fields["wants_mail"]
    shown, status = require_fresh(request, list_initial_facts(form)), 200
    if form.is_valid():
        try:
            with show_errors_on(form):
                update_profile(actor=actor, player=player, **form.cleaned_data)
                messages.success(request, _("Saved."))
                return redirect(request.path)
        except PermissionDenied as refusal:
            # On the form, so that the rest of what was typed is kept.
            form.add_error(None, f"{_('Nothing was saved.')} {refusal}")
            status = 403
        player.refresh_from_db()
    context = {"form": form, "player": player, "shown": shown, "recovery_wait": describe_recovery_wait(actor)}
    if ward_id:
        return render(request, "accounts/ward.html", context, status=status)
    unconfirmed = EmailAddress.objects.filter(user=actor.user, verified=False)
    mail = {"has_mail": bool(settings.EMAIL_URL), "unconfirmed_addresses": unconfirmed}
    return render(request, "accounts/settings.html", context | mail, status=status)


def set_first_password(request: HttpRequest) -> HttpResponse:
    user, title = get_user(request), _("Add a way to sign in")
    if user.has_usable_password():
        return redirect("account_change_password")
    if user.player.is_newly_recovered:
        return _not_yet(request, title)
    form = FirstPasswordForm(get_posted_data(request))
    if form.is_valid():
        with show_errors_on(form):
            add_password(user=user, **form.cleaned_data)
            update_session_auth_hash(request, user)
            messages.success(request, _("You can now sign in on any phone."))
            return redirect("settings")
    intro = (
        _("So far, this browser is your only way in. A password lets you back in from anywhere.")
        if is_guest(user)
        else _("So far, you sign in with a code by e-mail. A password works without one.")
    )
    return render_form_page(request, form, title=title, button=_("Save"), intro=intro)


def _not_yet(request: HttpRequest, title: str) -> HttpResponse:
    """Say when a page that a recovery has closed will open, and refuse whatever is sent to it."""
    context = {"title": title, "recovery_wait": describe_recovery_wait(get_actor(request))}
    return render(request, "accounts/not_yet.html", context, status=403 if request.method == "POST" else 200)


def device_code(request: HttpRequest) -> HttpResponse:
    issued = None
    if request.method == "POST":
        with show_errors_as_messages(request):
            issued = login_codes.issue_device_code(user=get_user(request))
    return render(request, "accounts/device_code.html", {"issued": issued})


@login_not_required
def device_sign_in(request: HttpRequest) -> HttpResponse:
    # Signing in would replace the account that is here, which may have no other way in.
    if request.user.is_authenticated:
        messages.info(request, _("You are signed in here already, as %s.") % get_actor(request))
        return redirect("home")
    form = DeviceCodeForm(get_posted_data(request))
    if form.is_valid():
        with show_errors_on(form):
            user = login_codes.redeem_device_code(
                form.cleaned_data["code"], address=get_client_address(request)
            )
            login(request, user)
            request.session[SIGNED_IN_AT] = timezone.now().isoformat()
            messages.success(request, _("Welcome, %(name)s.") % {"name": user.player})
            return redirect("home")
    return render(request, "accounts/device_sign_in.html", {"form": form})


def token_list(request: HttpRequest) -> HttpResponse:
    user, form, secret = get_user(request), TokenForm(get_posted_data(request)), None
    if form.is_valid():
        secret = tokens.issue_token(user=user, **form.cleaned_data)[1]
        form = TokenForm()
    return render(
        request, "accounts/tokens.html", {"form": form, "tokens": user.tokens.all(), "secret": secret}
    )


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    tokens.revoke_token(user=get_user(request), token_id=token_id)
    messages.success(request, _("The token no longer works."))
    return redirect("tokens")


@login_not_required
def forgot_password(request: HttpRequest) -> HttpResponse:
    if not settings.EMAIL_URL:
        return render(request, "accounts/ask_the_host.html")
    response: HttpResponse = allauth.password_reset(request)
    return response


def require_mail(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if not settings.EMAIL_URL:
            raise Http404
        return view(request, **kwargs)

    return guarded


def email(request: HttpRequest) -> HttpResponse:
    if get_actor(request).is_newly_recovered:
        return _not_yet(request, _("E-mail address"))
    response: HttpResponse = allauth.email(request)
    return response
