"""The pages that run a Castle."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import get_actor
from accounts.names import normalize_for_search
from castles import access_links
from castles import membership as changes
from castles.access import (
    get_castle_as_organizer,
    get_current_memberships,
    get_membership,
    get_removed_without_login,
    list_family_memberships,
)
from castles.castle_settings import change_castle
from castles.forms import CastleForm, PlayerNameForm
from castles.invitations import create_invitation, revoke_invitation
from castles.models import AccessLink, Membership
from core.form_guard import list_initial_facts, require_fresh
from core.forms import get_posted_data, render_form_page, show_errors_as_messages, show_errors_on
from core.http import build_shareable_url, redirect_back
from core.pagination import paginate

_REMOVED_LISTED = 20


def castle_list(request: HttpRequest) -> HttpResponse:
    return render(request, "castles/list.html", {"memberships": list_family_memberships(get_actor(request))})


def castle_settings(request: HttpRequest, slug: str) -> HttpResponse:
    actor = get_actor(request)
    castle = get_castle_as_organizer(actor, slug)
    form = CastleForm(get_posted_data(request), initial=vars(castle))
    shown = require_fresh(request, list_initial_facts(form))
    if form.is_valid():
        change_castle(actor=actor, castle=castle, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("manage", slug)
    return render_form_page(
        request, form, title=_("Castle settings"), button=_("Save"), back=castle, shown=shown
    )


def manage(request: HttpRequest, slug: str) -> HttpResponse:
    castle = get_castle_as_organizer(get_actor(request), slug)
    people = get_current_memberships(castle).filter(
        player__search_name__contains=normalize_for_search(request.GET.get("q", ""))
    )
    removed = get_removed_without_login(castle).filter(
        player__search_name__contains=normalize_for_search(request.GET.get("q", ""))
    )
    removed = removed.exclude(player__in=Membership.objects.admitted().values("player"))
    context = {
        "castle": castle,
        "is_organizer": True,
        "page": paginate(request, people),
        "removed": removed.order_by("-left_at")[:_REMOVED_LISTED],
    }
    return render(request, "castles/manage.html", context)


def audit_log(request: HttpRequest, slug: str) -> HttpResponse:
    castle = get_castle_as_organizer(get_actor(request), slug)
    entries = castle.log.select_related("actor", "player")
    return render(request, "castles/log.html", {"castle": castle, "page": paginate(request, entries)})


def invitations(request: HttpRequest, slug: str) -> HttpResponse:
    actor = get_actor(request)
    castle = get_castle_as_organizer(actor, slug)
    if request.method == "POST":
        create_invitation(actor=actor, castle=castle)
        return redirect("invitations", slug)
    urls = [
        (each, build_shareable_url(request, each.get_absolute_url())) for each in castle.invitations.all()
    ]
    only_here = any("//localhost" in url or "//127." in url for _each, url in urls)
    return render(
        request, "castles/invitations.html", {"castle": castle, "links": urls, "only_here": only_here}
    )


@require_POST
def revoke_invitation_link(request: HttpRequest, slug: str, code: str) -> HttpResponse:
    actor = get_actor(request)
    revoke_invitation(actor=actor, castle=get_castle_as_organizer(actor, slug), code=code)
    messages.success(request, _("That link and its QR code no longer work."))
    return redirect("invitations", slug)


def poster(request: HttpRequest, slug: str) -> HttpResponse:
    castle = get_castle_as_organizer(get_actor(request), slug)
    invitation = castle.invitations.first()
    if invitation is None:
        return redirect("invitations", slug)
    context = {
        "castle": castle,
        "invitation": invitation,
        "url": build_shareable_url(request, invitation.get_absolute_url()),
    }
    return render(request, "castles/poster.html", context)


def member(request: HttpRequest, slug: str, player_id: int) -> HttpResponse:
    actor = get_actor(request)
    membership = get_object_or_404(
        get_current_memberships(get_castle_as_organizer(actor, slug)), player=player_id
    )
    form = PlayerNameForm(get_posted_data(request), initial={"name": membership.player.name})
    shown = require_fresh(request, list_initial_facts(form))
    if form.is_valid():
        with show_errors_on(form):
            changes.rename_player(actor=actor, membership=membership, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("member", slug, player_id)
    context: dict[str, object] = {
        "castle": membership.castle,
        "membership": membership,
        "form": form,
        "shown": shown,
    }
    context["links"] = [
        kind
        for kind in AccessLink.Kind
        if not access_links.find_link_obstacle(actor, membership.player, kind)
    ]
    guardian = membership.player.guardian
    context["may_recover_guardian"] = guardian and not access_links.find_link_obstacle(
        actor, guardian, AccessLink.Kind.RECOVERY
    )
    return render(request, "castles/member.html", context)


@require_POST
def admit(request: HttpRequest, slug: str, player_id: int) -> HttpResponse:
    actor = get_actor(request)
    membership = get_membership(actor, slug, player_id)
    with show_errors_as_messages(request):
        changes.admit_member(actor=actor, membership=membership)
        messages.success(request, _("%(name)s is in.") % {"name": membership.player})
    return redirect_back(request, membership.castle)


@require_POST
def set_role(request: HttpRequest, slug: str, player_id: int, role: str) -> HttpResponse:
    actor = get_actor(request)
    membership = get_membership(actor, slug, player_id)
    with show_errors_as_messages(request):
        changes.set_role(actor=actor, membership=membership, role=role)
        messages.success(request, f"{membership.player}: {membership.get_role_display()}")
    return redirect(membership.castle)


@require_POST
def set_junior(request: HttpRequest, slug: str, player_id: int) -> HttpResponse:
    actor = get_actor(request)
    membership = get_membership(actor, slug, player_id)
    changes.set_junior(actor=actor, membership=membership, is_junior=request.POST.get("junior") == "yes")
    return redirect("member", slug, player_id)


def end_membership(request: HttpRequest, slug: str, player_id: int) -> HttpResponse:
    actor = get_actor(request)
    membership = get_membership(actor, slug, player_id)
    names = {"name": membership.player, "castle": membership.castle}
    if request.method == "POST":
        with show_errors_as_messages(request):
            changes.end_membership(actor=actor, membership=membership)
            messages.success(request, _("%(name)s is not in %(castle)s now.") % names)
        return redirect_back(request, "castles" if actor.acts_for(membership.player) else membership.castle)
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
    return render_form_page(request, None, title=title, button=button, intro=intro, danger=True)
