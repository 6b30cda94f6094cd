"""The pages that run a Castle."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.form_guard import initial_facts, require_fresh
from accounts.names import search_form
from accounts.web import (
    actor_of,
    form_page,
    go_back,
    page_of,
    posted,
    refusals_as_messages,
    refusals_on,
    shareable_url,
)
from castles import links
from castles import membership as changes
from castles.access import (
    castle_for_organizer,
    current_memberships,
    family_places,
    membership_for,
    removed_without_login,
)
from castles.forms import CastleForm, PlayerNameForm
from castles.founding import change_castle
from castles.models import AccessLink, Membership

_REMOVED_LISTED = 20


def castle_list(request: HttpRequest) -> HttpResponse:
    return render(request, "castles/list.html", {"memberships": family_places(actor_of(request))})


def castle_settings(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    castle = castle_for_organizer(actor, slug)
    form = CastleForm(posted(request), initial=vars(castle))
    shown = require_fresh(request, initial_facts(form))
    if form.is_valid():
        change_castle(actor=actor, castle=castle, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("manage", slug)
    return form_page(request, form, title=_("Castle settings"), button=_("Save"), back=castle, shown=shown)


def manage(request: HttpRequest, slug: str) -> HttpResponse:
    castle = castle_for_organizer(actor_of(request), slug)
    people = current_memberships(castle).filter(
        player__search_name__contains=search_form(request.GET.get("q", ""))
    )
    removed = removed_without_login(castle).filter(
        player__search_name__contains=search_form(request.GET.get("q", ""))
    )
    removed = removed.exclude(player__in=Membership.objects.admitted().values("player"))
    context = {
        "castle": castle,
        "is_organizer": True,
        "page": page_of(request, people),
        "removed": removed.order_by("-left_at")[:_REMOVED_LISTED],
    }
    return render(request, "castles/manage.html", context)


def audit_log(request: HttpRequest, slug: str) -> HttpResponse:
    castle = castle_for_organizer(actor_of(request), slug)
    entries = castle.log.select_related("actor", "player")
    return render(request, "castles/log.html", {"castle": castle, "page": page_of(request, entries)})


def invitations(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    castle = castle_for_organizer(actor, slug)
    if request.method == "POST":
        changes.invite(actor=actor, castle=castle)
        return redirect("invitations", slug)
    urls = [(each, shareable_url(request, each.get_absolute_url())) for each in castle.invitations.all()]
    only_here = any("//localhost" in url or "//127." in url for _each, url in urls)
    return render(
        request, "castles/invitations.html", {"castle": castle, "links": urls, "only_here": only_here}
    )


@require_POST
def revoke_invitation(request: HttpRequest, slug: str, code: str) -> HttpResponse:
    actor = actor_of(request)
    changes.revoke_invitation(actor=actor, castle=castle_for_organizer(actor, slug), code=code)
    messages.success(request, _("That link and its QR code no longer work."))
    return redirect("invitations", slug)


def poster(request: HttpRequest, slug: str) -> HttpResponse:
    castle = castle_for_organizer(actor_of(request), slug)
    invitation = castle.invitations.first()
    if invitation is None:
        return redirect("invitations", slug)
    context = {
        "castle": castle,
        "invitation": invitation,
        "url": shareable_url(request, invitation.get_absolute_url()),
    }
    return render(request, "castles/poster.html", context)


def member(request: HttpRequest, slug: str, player_id: int) -> HttpResponse:
    actor = actor_of(request)
    membership = get_object_or_404(current_memberships(castle_for_organizer(actor, slug)), player=player_id)
    form = PlayerNameForm(posted(request), initial={"name": membership.player.name})
    shown = require_fresh(request, initial_facts(form))
    if form.is_valid():
        with refusals_on(form):
            changes.rename_player(actor=actor, membership=membership, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("member", slug, player_id)
    context: dict[str, object] = {
        "castle": membership.castle,
        "membership": membership,
        "form": form,
        "shown": shown,
    }
    context["links"] = [kind for kind in AccessLink.Kind if not links.why_not(actor, membership.player, kind)]
    guardian = membership.player.guardian
    context["may_recover_guardian"] = guardian and not links.why_not(
        actor, guardian, AccessLink.Kind.RECOVERY
    )
    return render(request, "castles/member.html", context)


@require_POST
def admit(request: HttpRequest, slug: str, player_id: int) -> HttpResponse:
    actor = actor_of(request)
    membership = membership_for(actor, slug, player_id)
    with refusals_as_messages(request):
        changes.admit(actor=actor, membership=membership)
        messages.success(request, _("%(name)s is in.") % {"name": membership.player})
    return go_back(request, membership.castle)


@require_POST
def set_role(request: HttpRequest, slug: str, player_id: int, role: str) -> HttpResponse:
    actor = actor_of(request)
    membership = membership_for(actor, slug, player_id)
    with refusals_as_messages(request):
        changes.set_role(actor=actor, membership=membership, role=role)
        messages.success(request, f"{membership.player}: {membership.get_role_display()}")
    return redirect(membership.castle)


@require_POST
def set_junior(request: HttpRequest, slug: str, player_id: int) -> HttpResponse:
    actor = actor_of(request)
    membership = membership_for(actor, slug, player_id)
    changes.set_junior(actor=actor, membership=membership, is_junior=request.POST.get("junior") == "yes")
    return redirect("member", slug, player_id)


def end_membership(request: HttpRequest, slug: str, player_id: int) -> HttpResponse:
    actor = actor_of(request)
    membership = membership_for(actor, slug, player_id)
    names = {"name": membership.player, "castle": membership.castle}
    if request.method == "POST":
        with refusals_as_messages(request):
            changes.end_membership(actor=actor, membership=membership)
            messages.success(request, _("%(name)s is not in %(castle)s now.") % names)
        return go_back(request, "castles" if actor.acts_for(membership.player) else membership.castle)
    if actor == membership.player:
        title, button = _("Leave %(castle)s?") % names, _("Leave")
    else:
        title, button = _("Remove %(name)s?") % names, _("Remove")
    way_back = (
        _("Coming back takes an invitation.")
        if membership.player.has_voice
        else _("Adding the name again brings them back.")
    )
    intro = f"{_('Games already played stay, and so does the rating.')} {way_back}"
    return form_page(request, None, title=title, button=button, intro=intro, danger=True)
