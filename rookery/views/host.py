"""Becoming the host, and the host's page."""

from allauth.account.forms import SignupForm
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.hosting import logins_for, opens_setup
from accounts.web import actor_of, page_of, posted, shareable_url, user_of
from castles.forms import NewCastleForm
from castles.founding import found_castle, unrun_castles
from castles.hosting import issue_reset_link, make_host
from castles.models import AuditEntry


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not opens_setup(token):
        return render(request, "rookery/setup_closed.html", status=404)
    account = None if request.user.is_authenticated else SignupForm(posted(request))
    castle = NewCastleForm(posted(request), prefix="castle")
    if imported := unrun_castles():
        castle.fields["name"].required = False
        castle.fields["name"].help_text = _("Leave it empty unless you want another Castle.")
    if all(form.is_valid() for form in (castle, account) if form is not None):
        with transaction.atomic():
            user = account.save(request) if account else user_of(request)
            make_host(user)
            founded = castle.cleaned_data["name"] and found_castle(actor=user.player, **castle.cleaned_data)
        login(request, user)
        return redirect("invitations", founded.slug) if founded else redirect(imported[0])
    return render(
        request, "rookery/setup.html", {"account": account, "castle_form": castle, "imported": imported}
    )


def host(request: HttpRequest) -> HttpResponse:
    logins = logins_for(actor_of(request), request.GET.get("q", ""))
    issued = AuditEntry.objects.filter(castle=None).select_related("actor", "player")[:10]
    return render(request, "rookery/host.html", {"page": page_of(request, logins), "issued": issued})


@require_POST
def reset_link(request: HttpRequest, player_id: int) -> HttpResponse:
    user, path = issue_reset_link(actor=actor_of(request), player_id=player_id)
    url = shareable_url(request, path)
    return render(request, "rookery/reset_link.html", {"login": user, "url": url})
