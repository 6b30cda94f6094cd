from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.models import Player
from accounts.web import actor_of, page_of, posted, refusals_on
from castles.access import (
    castle_for_member,
    discipline_at,
    family_memberships,
    is_organizer,
    members_of,
    player_for,
)
from castles.models import Castle
from ratings import ladder
from ratings.fields import level_field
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
    form = forms.Form(posted(request))
    form.fields["player"] = forms.ChoiceField(
        label=_("Who"), choices=[(pk, each.name) for pk, each in can_join.items()]
    )
    form.fields["rank"] = level_field(discipline, _("Start at (if not the declared rank)"), required=False)
    if form.is_valid():
        with refusals_on(form):
            ladder.join_ladder(
                actor=viewer,
                castle=castle,
                player=can_join[form.cleaned_data["player"]],
                rank=form.cleaned_data["rank"],
            )
            return redirect(request.path)
    context = {
        "castle": castle,
        "is_organizer": is_organizer(viewer, castle),
        "classes": classes.items(),
        "mine": mine,
        "form": form if can_join else None,
    }
    return render(request, "ratings/ladder.html", context)


@require_POST
def leave_ladder(request: HttpRequest, slug: str, player_id: int) -> HttpResponse:
    actor = actor_of(request)
    ladder.leave_ladder(
        actor=actor, castle=castle_for_member(actor, slug), player=player_for(actor, player_id)
    )
    messages.success(request, _("Taken off the ladder."))
    return redirect("ladder", slug)
