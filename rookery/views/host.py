"""Becoming the host, and the host's page."""

from allauth.account.forms import SignupForm
from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from accounts.form_guard import initial_facts, require_fresh
from accounts.hosting import logins_for, opens_setup, require_host
from accounts.web import actor_of, go_back, page_of, posted, shareable_url, user_of
from castles import hosting
from castles.forms import NewCastleForm
from castles.founding import anyone_may_found, change_castle, found_castle, unrun_castles
from castles.models import AuditEntry
from games.suspending import set_suspended
from rookery.health import Health
from rookery.views.castles import after_founding


class FoundingForm(forms.Form):
    anyone = forms.TypedChoiceField(
        label=gettext_lazy("Who may found a Castle"),
        choices=[
            (True, gettext_lazy("Anyone who is signed in")),
            (False, gettext_lazy("Only those I name, under People")),
        ],
        coerce=lambda chosen: chosen == "True",
        widget=forms.RadioSelect,
    )


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not opens_setup(token):
        return render(request, "rookery/setup_closed.html", status=404)
    account = None if request.user.is_authenticated else SignupForm(posted(request))
    castle = NewCastleForm(posted(request), prefix="castle")
    if imported := unrun_castles():
        castle.fields["name"].required = False
        castle.fields["name"].help_text = _("Leave it empty unless you want another Castle.")
        castle.fields["time_zone"].help_text = _("For the imported games' Castle too. Its day ends at 05:00.")
    if all(form.is_valid() for form in (castle, account) if form is not None):
        with transaction.atomic():
            user = account.save(request) if account else user_of(request)
            hosting.make_host(user)
            for each in imported:
                change_castle(actor=user.player, castle=each, time_zone=castle.cleaned_data["time_zone"])
            founded = castle.cleaned_data["name"] and found_castle(actor=user.player, **castle.cleaned_data)
        login(request, user)
        return after_founding(user.player, founded) if founded else redirect(imported[0])
    return render(
        request, "rookery/setup.html", {"account": account, "castle_form": castle, "imported": imported}
    )


def host(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    require_host(actor)
    form = FoundingForm(posted(request), initial={"anyone": anyone_may_found()})
    shown = require_fresh(request, initial_facts(form))
    if form.is_valid():
        hosting.set_who_may_found(actor=actor, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect(request.path)
    lately = AuditEntry.objects.filter(castle=None).select_related("actor", "player")[:10]
    context = {"form": form, "shown": shown, "health": Health.now(), "entries": lately}
    return render(request, "rookery/host.html", context)


def logins(request: HttpRequest) -> HttpResponse:
    page = page_of(request, logins_for(actor_of(request), request.GET.get("q", "")))
    return render(request, "rookery/logins.html", {"page": page, "anyone_may_found": anyone_may_found()})


@require_POST
def set_may_found(request: HttpRequest, player_id: int) -> HttpResponse:
    hosting.set_may_found(actor=actor_of(request), player_id=player_id, may="may" in request.POST)
    return go_back(request, "logins")


def castles(request: HttpRequest) -> HttpResponse:
    page = page_of(request, hosting.castles_for(actor_of(request), request.GET.get("q", "")))
    return render(request, "rookery/all_castles.html", {"page": page})


def suspension(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    castle = get_object_or_404(hosting.castles_for(actor), slug=slug)
    if request.method == "POST":
        set_suspended(actor=actor, castle=castle, suspended="restore" not in request.POST)
        messages.success(request, _("Done. The ratings are being worked out again."))
        return redirect("all_castles")
    return render(request, "rookery/suspension.html", {"subject": castle})


@require_POST
def reset_link(request: HttpRequest, player_id: int) -> HttpResponse:
    user, path = hosting.issue_reset_link(actor=actor_of(request), player_id=player_id)
    url = shareable_url(request, path)
    return render(request, "rookery/reset_link.html", {"login": user, "url": url})
