from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import Player
from accounts.web import actor_of, form_page, page_of, posted, refusals_on
from castles.access import (
    castle_for_member,
    discipline_at,
    family_memberships,
    is_organizer,
    members_of,
    player_for,
    require_may_decide_for,
)
from castles.models import Castle
from ratings import ladder
from ratings.fields import level_field
from ratings.views.links import Link
from ratings.visibility import ranked


def members(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = actor_of(request)
    castle = castle_for_member(viewer, slug)
    discipline = discipline_at(castle, request.GET.get("discipline"))
    rows = ranked(viewer, discipline, members_of(castle, request.GET.get("q", "")))
    context = {
        "castle": castle,
        "discipline": discipline,
        "is_organizer": is_organizer(viewer, castle),
        "page": page_of(request, rows),
    }
    return render(request, "ratings/members.html", context)


def spoken_for(viewer: Player, castle: Castle) -> list[Player]:
    """The members whose choices this person makes, themselves first."""
    own = [each.player for each in family_memberships(viewer).filter(castle=castle, status="admitted")]
    voiceless = members_of(castle).filter(user=None, guardian=None) if is_organizer(viewer, castle) else []
    return [*sorted(own, key=lambda player: player != viewer), *voiceless]


def class_ladder(request: HttpRequest, slug: str) -> HttpResponse:
    viewer = actor_of(request)
    castle = castle_for_member(viewer, slug)
    if (discipline := ladder.ladder_discipline(castle)) is None:
        raise Http404
    classes, mine = ladder.classes(castle), spoken_for(viewer, castle)
    can_join = {str(player.pk): player for player in mine if player not in classes}
    returning = set(castle.rungs.filter(has_left=True).values_list("player", flat=True))
    form = forms.Form(posted(request))
    form.fields["player"] = forms.ChoiceField(
        label=_("Who"), choices=[(pk, str(each)) for pk, each in can_join.items()]
    )
    if any(each.pk not in returning for each in can_join.values()):
        label = _("Start at (if not the declared rank)")
        form.fields["rank"] = level_field(discipline, label, required=False)
    if form.is_valid():
        player = can_join[form.cleaned_data["player"]]
        with refusals_on(form):
            ladder.join_ladder(
                actor=viewer, castle=castle, player=player, rank=form.cleaned_data.get("rank", "")
            )
            if player.pk in returning:
                words = _("%(name)s is back at their own class. A rank counts only on first joining.")
                messages.success(request, words % {"name": player})
            return redirect(request.path)
    context = {
        "castle": castle,
        "discipline": discipline,
        "is_organizer": is_organizer(viewer, castle),
        "classes": classes.items(),
        "mine": mine,
        "form": form if can_join else None,
    }
    return render(request, "ratings/ladder.html", context)


def leave_ladder(request: HttpRequest, slug: str, player_id: int) -> HttpResponse:
    actor = actor_of(request)
    castle, player = castle_for_member(actor, slug), player_for(actor, player_id)
    require_may_decide_for(actor, player)
    if ladder.ladder_discipline(castle) is None:
        raise Http404
    back = Link(_("Ladder"), reverse("ladder", args=[slug]))
    if request.method == "POST":
        ladder.leave_ladder(actor=actor, castle=castle, player=player)
        messages.success(request, _("Taken off the ladder."))
        return redirect(back.path)
    title = _("Take %(name)s off the ladder?") % {"name": player}
    intro = _(
        "The class is then hidden, and sets no handicaps. Games here still move it, "
        "and joining again picks it up where it stands."
    )
    return form_page(
        request, None, title=title, intro=intro, button=_("Leave the ladder"), danger=True, back=back
    )
